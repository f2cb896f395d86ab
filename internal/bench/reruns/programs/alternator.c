/* A master answers at most one request, and then does a job itself. So it holds up its workers, however many there are. */
#include "work.h"
JOB(dock) JOB(score)

enum { JOBS = 240 };

static void run(int job) {
  if (size_of(job) > 1.07) dock(24 * size_of(3 * job)); else score(5 * size_of(5 * job));
}

int main(int argc, char **argv) {
  begin(&argc, &argv);
  int job = 0, is_asked, next = 0, working = size - 1;
  MPI_Status from;
  while (rank == 0 && working > 0) {
    if (MPI_Iprobe(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &is_asked, &from), is_asked) {
      MPI_Recv(&job, 1, MPI_INT, from.MPI_SOURCE, 0, MPI_COMM_WORLD, &from);
      MPI_Send(&next, 1, MPI_INT, from.MPI_SOURCE, 0, MPI_COMM_WORLD);
      if (next++ >= JOBS) working--;
    }
    if (next < JOBS) run(next++);
  }
  while (rank > 0) {
    MPI_Send(&job, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
    MPI_Recv(&job, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, &from);
    if (job >= JOBS) break;
    run(job);
  }
  return end();
}
