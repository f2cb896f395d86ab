/* Threads solve parts of unequal length. The first to finish writes the last step's output, and then all smooth. */
#include "work.h"
#include <omp.h>
JOB(solve_fluid) JOB(solve_solid) JOB(write_output) JOB(smooth)

int main(int argc, char **argv) {
  begin(&argc, &argv);
  for (int step = 0; step < 7; step++) {
#pragma omp parallel
    {
      if (omp_get_thread_num() == 0) solve_fluid(60); else solve_solid(40 + 3 * omp_get_thread_num());
#pragma omp single nowait
      write_output(45);
      smooth(10);
    }
  }
  return end();
}
