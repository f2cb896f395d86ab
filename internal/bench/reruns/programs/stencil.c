/* Static OpenMP loops, with serial code between the regions and a single thread's code within one. */
#include "work.h"
JOB(exchange) JOB(update) JOB(reduce) JOB(smooth)

int main(int argc, char **argv) {
  begin(&argc, &argv);
  for (int step = 0; step < 5; step++) {
    exchange(15);
#pragma omp parallel
    {
#pragma omp for schedule(static)
      for (int row = 0; row < 24; row++) update(8);
#pragma omp single
      reduce(10);
#pragma omp for schedule(static)
      for (int row = 0; row < 24; row++) smooth(4);
    }
  }
  return end();
}
