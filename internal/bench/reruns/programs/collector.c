/* In each step the root merges the other ranks' results as they come, solves, and broadcasts. Rank 1 is the last to deliver. */
#include "work.h"
JOB(merge) JOB(solve) JOB(sample_wide) JOB(sample)

int main(int argc, char **argv) {
  begin(&argc, &argv);
  double result = 0;
  for (int step = 0; step < 5; step++) {
    if (rank == 0) {
      for (int i = 1; i < size; i++) {
        MPI_Recv(&result, 1, MPI_DOUBLE, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        merge(15);
      }
      solve(20);
    } else {
      if (rank == 1) sample_wide(110); else sample(65 + 5 * rank);
      MPI_Send(&result, 1, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD);
    }
    MPI_Bcast(&result, 1, MPI_DOUBLE, 0, MPI_COMM_WORLD);
  }
  return end();
}
