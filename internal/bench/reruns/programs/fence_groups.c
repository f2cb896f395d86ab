/* Two halves of the ranks each sum into a window of their own. They fence equally often, and never wait for each other. */
#include "work.h"
JOB(deposit) JOB(screen) JOB(collide)

int main(int argc, char **argv) {
  begin(&argc, &argv);
  int is_upper = rank >= size / 2;
  double own = 1, *sum;
  MPI_Comm half;
  MPI_Win window;
  MPI_Comm_split(MPI_COMM_WORLD, is_upper, rank, &half);
  for (int turn = 0; turn < 2; turn++) { /* Open MPI 4 can mix up the files of two windows that are made at once. */
    if (turn == is_upper) MPI_Win_allocate(sizeof own, sizeof own, MPI_INFO_NULL, half, &sum, &window);
    MPI_Barrier(MPI_COMM_WORLD);
  }

  *sum = 0;
  MPI_Win_fence(0, window);
  for (int step = 0; step < 20; step++) {
    if (is_upper) collide(step % 2 ? 40 : 8);
    else if (step % 2 == rank % 2) deposit(step % 2 ? 20 : 45);
    else screen(12);
    MPI_Accumulate(&own, 1, MPI_DOUBLE, 0, 0, 1, MPI_DOUBLE, MPI_SUM, window);
    MPI_Win_fence(0, window);
  }
  MPI_Win_free(&window);
  return end();
}
