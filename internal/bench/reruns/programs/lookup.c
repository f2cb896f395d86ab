/* A server answers its clients in the order in which they ask. Each has work of its own, and the first has most. */
#include "work.h"
JOB(look_up) JOB(trace_rays) JOB(shade)

int main(int argc, char **argv) {
  begin(&argc, &argv);
  const int steps = 16;
  int key = 0;
  MPI_Status from;
  if (rank == 0)
    for (int i = 0; i < steps * (size - 1); i++) {
      MPI_Recv(&key, 1, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &from);
      look_up(3 * size_of(key));
      MPI_Send(&key, 1, MPI_INT, from.MPI_SOURCE, 0, MPI_COMM_WORLD);
    }
  else
    for (int step = 0; step < steps; step++) {
      if (rank == 1) trace_rays(40 * jitter(step)); else shade(6 * rank * jitter(step));
      key = step * size + rank;
      MPI_Sendrecv_replace(&key, 1, MPI_INT, 0, 0, 0, 0, MPI_COMM_WORLD, &from);
    }
  return end();
}
