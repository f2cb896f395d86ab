/* A master sends each worker a case, and a new one for each result. After each look at its receives it runs a case itself. */
#include "work.h"
JOB(mesh) JOB(integrate)

enum { CASES = 200, STOP = -1, MOST_RANKS = 16 };
static int next, results[MOST_RANKS];
static MPI_Request requests[MOST_RANKS];

static void run(int number) {
  if (number < CASES / 3) mesh(15 * size_of(number) * size_of(7 * number)); else integrate(4 + 25 * (size_of(number) - 0.9));
}

static void deal(int worker) {
  int number = next < CASES ? next++ : STOP;
  MPI_Send(&number, 1, MPI_INT, worker, 0, MPI_COMM_WORLD);
  if (number != STOP) MPI_Irecv(&results[worker], 1, MPI_INT, worker, 0, MPI_COMM_WORLD, &requests[worker]);
}

int main(int argc, char **argv) {
  begin(&argc, &argv);
  if (rank == 0) {
    requests[0] = MPI_REQUEST_NULL;
    for (int worker = 1; worker < size; worker++) deal(worker);
    for (int count = 0, done[MOST_RANKS]; count != MPI_UNDEFINED;) {
      MPI_Testsome(size, requests, &count, done, MPI_STATUSES_IGNORE);
      for (int i = 0; i < count; i++) deal(done[i]);
      if (count == 0 && next < CASES) run(next++);
    }
  } else
    for (int number; MPI_Recv(&number, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE), number != STOP;) {
      run(number);
      MPI_Send(&number, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
    }
  return end();
}
