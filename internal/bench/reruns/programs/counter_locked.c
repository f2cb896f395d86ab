/* A counter as MPI 2 allows it: a get and a put under an exclusive lock. It is reset for each phase, and the first job of a
 * phase goes by rank. */
#include "work.h"
JOB(overlap) JOB(exchange) JOB(diagonalise)

static int next_job(MPI_Win window) {
  int job, next;
  MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, window);
  MPI_Get(&job, 1, MPI_INT, 0, 0, 1, MPI_INT, window);
  MPI_Win_flush(0, window);
  next = job + 1;
  MPI_Put(&next, 1, MPI_INT, 0, 0, 1, MPI_INT, window);
  MPI_Win_unlock(0, window);
  return job;
}

int main(int argc, char **argv) {
  begin(&argc, &argv);
  int *counter;
  MPI_Win window;
  MPI_Win_allocate(sizeof(int), sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD, &counter, &window);
  for (int phase = 0; phase < 3; phase++) {
    *counter = size;
    MPI_Barrier(MPI_COMM_WORLD);
    for (int job = rank; job < 70; job = next_job(window)) {
      if (job == 1 || job == 9) exchange(130);
      else overlap(7 * size_of(job + phase));
    }
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 0) diagonalise(20);
  }
  MPI_Win_free(&window);
  return end();
}
