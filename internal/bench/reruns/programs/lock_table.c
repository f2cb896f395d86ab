/* Each rank merges its results into one table, under an exclusive lock. That is seldom in the way until the rest gets faster. */
#include "work.h"
JOB(search) JOB(merge)

int main(int argc, char **argv) {
  begin(&argc, &argv);
  double copy[512], *table;
  MPI_Win window;
  MPI_Win_allocate(rank == 0 ? sizeof copy : 0, sizeof(double), MPI_INFO_NULL, MPI_COMM_WORLD, &table, &window);
  for (int i = 0; i < 16; i++) {
    search(32 * jitter(i));
    MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, window);
    MPI_Get(copy, 512, MPI_DOUBLE, 0, 0, 512, MPI_DOUBLE, window);
    MPI_Win_flush(0, window);
    merge(7);
    MPI_Put(copy, 512, MPI_DOUBLE, 0, 0, 512, MPI_DOUBLE, window);
    MPI_Win_unlock(0, window);
  }
  MPI_Win_free(&window);
  return end();
}
