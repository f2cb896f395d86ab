/* All work is in a thread that begins with every signal blocked. */
#include <mpi.h>
#include <pthread.h>
#include <signal.h>
__attribute__((noinline)) void kernel(long n) {
  volatile double x = 0;
  for (long i = 0; i < n; i++) x += i;
}
static void* work(void* p) {
  kernel(100000000);
  return p;
}
int main(int c, char** v) {
  MPI_Init(&c, &v);
  sigset_t all, old;
  sigfillset(&all);
  pthread_t t;
  pthread_sigmask(SIG_BLOCK, &all, &old);
  pthread_create(&t, 0, work, 0);
  pthread_sigmask(SIG_SETMASK, &old, 0);
  pthread_join(t, 0);
  return MPI_Finalize();
}
