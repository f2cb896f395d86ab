/* A server answers from its cache, and asks the last rank for what it lacks. It tidies up whenever nobody asks. */
#include "work.h"
JOB(look_up) JOB(load) JOB(tidy) JOB(trace_rays) JOB(shade)

enum { STEPS = 15, CHORES = 50 };

static void serve(int requests, int store) {
  MPI_Status from;
  for (int served = 0, chores = CHORES, key, is_asked; served < requests || chores > 0;) {
    MPI_Iprobe(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &is_asked, &from);
    if (!is_asked) {
      if (chores > 0 && chores--) tidy(4);
      continue;
    }
    MPI_Recv(&key, 1, MPI_INT, from.MPI_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    look_up(1);
    if (key % 3 == 0) MPI_Sendrecv_replace(&key, 1, MPI_INT, store, 1, store, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Send(&key, 1, MPI_INT, from.MPI_SOURCE, 0, MPI_COMM_WORLD);
    served++;
  }
}

int main(int argc, char **argv) {
  begin(&argc, &argv);
  int store = size - 1, requests = STEPS * (size - 2), key;
  if (rank == 0) serve(requests, store);
  else if (rank == store)
    for (int i = 0; i < requests / 3; i++) {
      MPI_Recv(&key, 1, MPI_INT, 0, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
      load(4);
      MPI_Send(&key, 1, MPI_INT, 0, 1, MPI_COMM_WORLD);
    }
  else
    for (int step = 0; step < STEPS; step++) {
      if (rank == 1) trace_rays(45 * jitter(step)); else shade(6 * rank * jitter(step));
      key = step + rank;
      MPI_Sendrecv_replace(&key, 1, MPI_INT, 0, 0, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
  return end();
}
