// Two long sections without a barrier, while the other threads go on to a dynamic loop. All of that is in one region.
#include "work.h"
JOB(checkpoint) JOB(read_forcing) JOB(advance)

static void do_input_and_output() {
#pragma omp sections nowait
  {
#pragma omp section
    checkpoint(110);
#pragma omp section
    read_forcing(40);
  }
}

int main(int argc, char **argv) {
  begin(&argc, &argv);
#pragma omp parallel
  for (int step = 0; step < 6; step++) {
    do_input_and_output();
#pragma omp for schedule(dynamic)
    for (int tile = 0; tile < 70; tile++) advance(2.5 * size_of(tile));
  }
  return end();
}
