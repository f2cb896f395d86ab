/* Each rank opens its window to its two neighbours, and writes into theirs. A delay moves on by one rank in each step. */
#include "work.h"
JOB(interior) JOB(remesh)

int main(int argc, char **argv) {
  begin(&argc, &argv);
  int neighbours[2] = {(rank + size - 1) % size, (rank + 1) % size};
  double edge = 0, *halo;
  MPI_Group world, near;
  MPI_Win window;
  MPI_Comm_group(MPI_COMM_WORLD, &world);
  MPI_Group_incl(world, 2, neighbours, &near);
  MPI_Win_allocate(2 * sizeof edge, sizeof edge, MPI_INFO_NULL, MPI_COMM_WORLD, &halo, &window);
  for (int step = 0; step < 24; step++) {
    MPI_Win_post(near, 0, window);
    MPI_Win_start(near, 0, window);
    for (int side = 0; side < 2; side++) MPI_Put(&edge, 1, MPI_DOUBLE, neighbours[side], 1 - side, 1, MPI_DOUBLE, window);
    MPI_Win_complete(window);
    interior(12 * jitter(step));
    MPI_Win_wait(window);
    if (step % 2 == 0 && step * 3 / 2 % size == rank) remesh(35);
  }
  MPI_Win_free(&window);
  return end();
}
