/* Computes, sleeps and blocks for a tenth of a second each, and fails if a signal cuts any wait short. */
#include <mpi.h>
#include <poll.h>
#include <sys/wait.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

void in_library(void);

static inline __attribute__((always_inline)) void inlined(void) {
  for (clock_t end = clock() + CLOCKS_PER_SEC / 10; clock() < end;) {
    for (volatile int i = 0; i < 200000; i++) continue;
  }
}

__attribute__((noinline)) void sleeper(void) {
  for (int i = 0; i < 50; i++) {
    if (nanosleep(&(struct timespec){0, 2000000}, NULL) != 0) abort();
  }
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  inlined();
  sleeper();
  if (poll(NULL, 0, 100) != 0) abort();
  in_library();
  if (fork() == 0) _exit(usleep(1000));
  wait(NULL);
  MPI_Barrier(MPI_COMM_WORLD);
  return MPI_Finalize();
}
