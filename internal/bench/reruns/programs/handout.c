/* A master begins by sending each worker a job, and sends the next one for each result. Every rank first loads its input. */
#include "work.h"
JOB(load) JOB(render) JOB(merge)

enum { JOBS = 36 };

static void hand_out(int job, int worker) { MPI_Send(&job, 1, MPI_INT, worker, 0, MPI_COMM_WORLD); }

int main(int argc, char **argv) {
  begin(&argc, &argv);
  load(40);
  int job = 0, result;
  MPI_Status from;
  if (rank == 0) {
    for (int worker = 1; worker < size; worker++) hand_out(job++, worker);
    for (int done = 0; done < JOBS; done++) {
      MPI_Recv(&result, 1, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &from);
      hand_out(job++, from.MPI_SOURCE);
      merge(1);
    }
  } else
    for (;;) {
      MPI_Recv(&job, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, &from);
      if (job >= JOBS) break;
      render((job % 5 ? 25 : 70) * size_of(job));
      MPI_Send(&job, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
    }
  return end();
}
