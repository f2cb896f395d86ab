/* Two servers take large blocks from the other ranks, by a receive for each client that is posted again and again. */
#include "work.h"
JOB(compress) JOB(advect) JOB(diffuse)

enum { SERVERS = 2, STEPS = 14, BLOCK = 200000, MOST_RANKS = 16 };
static char blocks[MOST_RANKS][BLOCK];

static void serve(void) {
  MPI_Request requests[MOST_RANKS];
  int clients = size - SERVERS, stored[MOST_RANKS] = {0}, c;
  for (c = 0; c < clients; c++) MPI_Irecv(blocks[c], BLOCK, MPI_CHAR, SERVERS + c, 0, MPI_COMM_WORLD, &requests[c]);
  while (MPI_Waitany(clients, requests, &c, MPI_STATUS_IGNORE), c != MPI_UNDEFINED) {
    compress(5 * size_of(stored[c]));
    MPI_Send(&c, 1, MPI_INT, SERVERS + c, 1, MPI_COMM_WORLD);
    if (++stored[c] < STEPS / SERVERS) MPI_Irecv(blocks[c], BLOCK, MPI_CHAR, SERVERS + c, 0, MPI_COMM_WORLD, &requests[c]);
  }
}

int main(int argc, char **argv) {
  begin(&argc, &argv);
  if (rank < SERVERS) serve();
  else
    for (int step = 0, receipt; step < STEPS; step++) {
      if (rank == size - 1) advect(45 * jitter(step)); else diffuse(5 * rank * jitter(step));
      MPI_Send(blocks[0], BLOCK, MPI_CHAR, (rank + step) % SERVERS, 0, MPI_COMM_WORLD);
      MPI_Recv(&receipt, 1, MPI_INT, (rank + step) % SERVERS, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
  return end();
}
