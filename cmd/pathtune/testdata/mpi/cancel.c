/* A thread that is cancelled at once still runs up to its first point of cancellation. */
#include <mpi.h>
#include <pthread.h>
#include <stdio.h>
static int ran;
static void* work(void* p) {
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, 0);
  ran++;
  return p;
}
int main(int c, char** v) {
  MPI_Init(&c, &v);
  for (int i = 0; i < 50; i++) {
    pthread_t t;
    pthread_create(&t, 0, work, 0);
    pthread_cancel(t);
    pthread_join(t, 0);
  }
  printf("%d of 50 ran\n", ran);
  return MPI_Finalize();
}
