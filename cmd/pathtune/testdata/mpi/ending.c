/* Passes so many messages there and back, and then rank 1 ends as it is told: by a signal, or with an exit status. */
#include <mpi.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  int rank, token = 0, how = atoi(argv[2]);
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (int i = atoi(argv[1]); i > 0; i--) MPI_Sendrecv_replace(&token, 1, MPI_INT, !rank, 0, !rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Barrier(MPI_COMM_WORLD);
  if (rank == 1 && how < 0) raise(-how);
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Finalize();
  if (rank == 0) fputs("to the error output\n", stderr);
  return rank == 1 ? how : 0;
}
