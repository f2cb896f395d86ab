/* One rank writes the others' large entries, which it probes for. Nobody gets a reply, but each send waits for its turn. */
#include "work.h"
JOB(write_entry) JOB(evolve) JOB(measure)

static char entry[400000];

int main(int argc, char **argv) {
  begin(&argc, &argv);
  if (rank == 0)
    for (int running = size - 1, bytes; running > 0;) {
      MPI_Status found;
      MPI_Probe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &found);
      MPI_Get_count(&found, MPI_CHAR, &bytes);
      MPI_Recv(entry, bytes, MPI_CHAR, found.MPI_SOURCE, found.MPI_TAG, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
      if (bytes > 0) write_entry(5); else running--;
    }
  else {
    for (int step = 0; step < 12; step++) {
      if (rank == 2) evolve(55 * jitter(step)); else measure((15 + 3 * rank) * jitter(step));
      MPI_Send(entry, sizeof entry, MPI_CHAR, 0, step, MPI_COMM_WORLD);
    }
    MPI_Send(entry, 0, MPI_CHAR, 0, 0, MPI_COMM_WORLD);
  }
  return end();
}
