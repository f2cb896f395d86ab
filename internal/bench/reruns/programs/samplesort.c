/* A recursive sort into buckets of uneven sizes. Each call makes a task of each bucket and waits for them, down to a cut-off. */
#include "work.h"

JOB(fill_bucket) JOB(sort_small) JOB(sort_presorted)

#define CUT_OFF 30
#define SMALL 6

static void sort(int first, int count) {
  if (count <= CUT_OFF) {
    if (first < 300) {
      sort_presorted(2.5 * count * size_of(first));
    } else {
      sort_small(0.8 * count * size_of(first));
    }
    return;
  }
  for (int end = first + count; first < end;) {
    int bucket = count > 500 ? 300 - first / 5 : SMALL;
    if (bucket > end - first) bucket = end - first;
    fill_bucket(0.03 * bucket);
#pragma omp task
    sort(first, bucket);
    first += bucket;
  }
#pragma omp taskwait
}

int main(int argc, char **argv) {
  begin(&argc, &argv);
#pragma omp parallel
#pragma omp single nowait
  sort(0, 860);
  return end();
}
