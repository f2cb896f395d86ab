/* A recursive sort whose halves are uneven. Each call makes two tasks and waits for them, down to a cut-off. */
#include "work.h"

JOB(partition) JOB(sort_small) JOB(sort_presorted)

#define CUT_OFF 40

static void sort(int first, int count) {
  if (count <= CUT_OFF) {
    if (first < 250) {
      sort_presorted(1.5 * count);
    } else {
      sort_small(0.5 * count);
    }
    return;
  }
  partition(0.03 * count);
  int lower = count * (2 * size_of(first + count) - 1.5);
#pragma omp task
  sort(first, lower);
#pragma omp task
  sort(first + lower, count - lower);
#pragma omp taskwait
}

int main(int argc, char **argv) {
  begin(&argc, &argv);
#pragma omp parallel
#pragma omp single nowait
  sort(0, 1000);
  return end();
}
