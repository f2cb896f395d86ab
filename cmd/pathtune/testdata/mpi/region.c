/* All work is within main, but little of it on the first thread's own stack. The shares are far apart, so that the plan is stable. */
#include "busy.h"
#include <pthread.h>
#ifdef WITH_MPI
#include <mpi.h>
#endif

BUSY(in_team)
BUSY(in_nested_team)
BUSY(in_task)
BUSY(in_thread)

__attribute__((noinline)) void solve(void) {
#pragma omp parallel num_threads(2)
  {
    in_team(60);
    for (volatile long i = 0; i < 40000000; i++) continue; /* the body */
#pragma omp parallel num_threads(2)
    in_nested_team(30);
#pragma omp single
    for (int i = 0; i < 2; i++) {
#pragma omp task
      in_task(30);
    }
  }
  __asm__("");
}

static void *work(void *unused) {
  in_thread(100);
  return unused;
}

int main(int count, char **arguments) {
#ifdef WITH_MPI
  MPI_Init_thread(&count, &arguments, MPI_THREAD_FUNNELED, &(int){0});
#endif
  solve();
  pthread_t thread;
  pthread_create(&thread, NULL, work, NULL);
  pthread_join(thread, NULL);
#ifdef WITH_MPI
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Finalize();
#endif
}
