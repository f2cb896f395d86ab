/* Rank 0 takes rank 1's messages in each of the ways that may have a choice. Then it polls, and sleeps in another line. */
#include <mpi.h>
#include <unistd.h>

#define WORLD MPI_COMM_WORLD
enum { MESSAGES = 8, UNUSED_TAG = 9 };

static void take(void) {
  int value, found;
  MPI_Request request, never;
  MPI_Message message;
  MPI_Recv(&value, 1, MPI_INT, 1, 0, WORLD, MPI_STATUS_IGNORE);
  MPI_Recv(&value, 1, MPI_INT, MPI_ANY_SOURCE, 0, WORLD, MPI_STATUS_IGNORE);

  MPI_Irecv(&value, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);

  MPI_Recv_init(&value, 1, MPI_INT, MPI_ANY_SOURCE, 0, WORLD, &request);
  MPI_Start(&request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Request_free(&request);

  MPI_Mprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &message, MPI_STATUS_IGNORE);
  MPI_Mrecv(&value, 1, MPI_INT, &message, MPI_STATUS_IGNORE);

  do MPI_Iprobe(1, 0, WORLD, &found, MPI_STATUS_IGNORE); while (!found);
  MPI_Recv(&value, 1, MPI_INT, 1, 0, WORLD, MPI_STATUS_IGNORE);

  do {
    MPI_Iprobe(0, 0, WORLD, &found, MPI_STATUS_IGNORE);
    MPI_Iprobe(1, 0, WORLD, &found, MPI_STATUS_IGNORE);
  } while (!found);
  MPI_Recv(&value, 1, MPI_INT, 1, 0, WORLD, MPI_STATUS_IGNORE);

  MPI_Irecv(&found, 1, MPI_INT, 1, UNUSED_TAG, WORLD, &never);
  MPI_Irecv(&value, 1, MPI_INT, 1, 0, WORLD, &request);
  do {
    MPI_Test(&never, &found, MPI_STATUS_IGNORE);
    MPI_Test(&request, &found, MPI_STATUS_IGNORE);
  } while (!found);
  MPI_Cancel(&never);
  MPI_Wait(&never, MPI_STATUS_IGNORE);
}

__attribute__((noinline)) void await_last(void) {
  int value, found;
  MPI_Request request;
  MPI_Irecv(&value, 1, MPI_INT, 1, 0, WORLD, &request);
  for (;;) {
    MPI_Test(&request, &found, MPI_STATUS_IGNORE);
    if (found) break;
    usleep(1000);
  }
}

int main(int argc, char **argv) {
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(WORLD, &rank);
  if (rank == 0) take();
  for (int i = 0; rank == 1 && i < MESSAGES; i++) MPI_Send(&i, 1, MPI_INT, 0, 0, WORLD);

  MPI_Barrier(WORLD);
  if (rank == 0) {
    await_last();
  } else {
    usleep(200000);
    MPI_Send(&rank, 1, MPI_INT, 0, 0, WORLD);
  }
  return MPI_Finalize();
}
