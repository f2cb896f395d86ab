/* A master takes the next job itself whenever no worker asks, so requests wait while it computes. */
#include "work.h"
JOB(dock) JOB(score)

enum { JOBS = 240 };

static void run(int job) {
  if (size_of(job) > 1.07) dock(24 * size_of(3 * job)); else score(5 * size_of(5 * job));
}

int main(int argc, char **argv) {
  begin(&argc, &argv);
  int job = 0, is_asked;
  MPI_Status from;
  if (rank == 0)
    for (int next = 0; next < JOBS + size - 1; next++) {
      MPI_Iprobe(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &is_asked, &from);
      if (!is_asked && next < JOBS) {
        run(next);
        continue;
      }
      MPI_Recv(&job, 1, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &from);
      MPI_Send(&next, 1, MPI_INT, from.MPI_SOURCE, 0, MPI_COMM_WORLD);
    }
  else
    for (;;) {
      MPI_Send(&job, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
      MPI_Recv(&job, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, &from);
      if (job >= JOBS) break;
      run(job);
    }
  return end();
}
