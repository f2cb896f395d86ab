/* Its first collective looks like one that a recorder might make. */
#include <mpi.h>
#include <stdio.h>
int main(int c, char** v) {
  MPI_Init(&c, &v);
  int r;
  MPI_Comm_rank(MPI_COMM_WORLD, &r);
  long own[2] = {r + 1, r + 1}, all[4] = {0};
  MPI_Allgather(own, 2, MPI_LONG, all, 2, MPI_LONG, MPI_COMM_WORLD);
  printf("rank %d: %ld %ld %ld %ld\n", r, all[0], all[1], all[2], all[3]);
  fflush(stdout);
  return MPI_Finalize();
}
