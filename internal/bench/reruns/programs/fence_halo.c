/* Ranks put their edges into their neighbours' windows, between two fences. Each step has another slowest rank. */
#include "work.h"
JOB(relax) JOB(refine)

int main(int argc, char **argv) {
  begin(&argc, &argv);
  double edge[256] = {0}, *halo;
  MPI_Win window;
  MPI_Win_allocate(sizeof edge, sizeof(double), MPI_INFO_NULL, MPI_COMM_WORLD, &halo, &window);
  for (int step = 0; step < 20; step++) {
    relax(rank == 1 ? 22 : 14);
    if (step % size == rank) refine(18);
    MPI_Win_fence(MPI_MODE_NOPRECEDE, window);
    MPI_Put(edge, 256, MPI_DOUBLE, (rank + 1) % size, 0, 256, MPI_DOUBLE, window);
    MPI_Win_fence(MPI_MODE_NOSUCCEED, window);
  }
  MPI_Win_free(&window);
  return end();
}
