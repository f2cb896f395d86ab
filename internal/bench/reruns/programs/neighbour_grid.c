/* A row of ranks with open ends exchanges halos by MPI_Neighbor_alltoall. One end is slower, and tuning it shows the other. */
#include "work.h"
JOB(advect) JOB(inflow) JOB(outflow)

int main(int argc, char **argv) {
  begin(&argc, &argv);
  const int is_periodic = 0;
  double out[2][64] = {0}, in[2][64];
  MPI_Comm row;
  MPI_Cart_create(MPI_COMM_WORLD, 1, &size, &is_periodic, 0, &row);
  for (int step = 0; step < 20; step++) {
    advect(12 * jitter(step));
    if (rank == 0) inflow(20);
    if (rank == size - 1) outflow(step % 4 ? 4 : 44);
    MPI_Neighbor_alltoall(out, 64, MPI_DOUBLE, in, 64, MPI_DOUBLE, row);
  }
  return end();
}
