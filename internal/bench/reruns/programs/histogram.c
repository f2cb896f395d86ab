/* A team merges its results in a critical section. Its first thread has other work, and needs the section more often. */
#include "work.h"

#include <omp.h>

JOB(track) JOB(calibrate) JOB(merge)

static void merge_after(void (*step)(double), double ms, int times) {
  for (int i = 0; i < times; i++) {
    step(ms * size_of(i + 100 * omp_get_thread_num()));
#pragma omp critical
    merge(7);
  }
}

int main(int argc, char **argv) {
  begin(&argc, &argv);
#pragma omp parallel
  if (omp_get_thread_num() == 0) {
    merge_after(calibrate, 20, 16);
  } else {
    merge_after(track, 50, 10);
  }
  return end();
}
