/* All work is in the last 800 of 5,000 threads, of which one is alive at a time. */
#include <mpi.h>
#include <pthread.h>
volatile double s;
__attribute__((noinline)) void* early(void* a) {
  for (long i = 0; i < 2000; i++) s += i;
  return 0;
}
__attribute__((noinline)) void* late(void* a) {
  for (long i = 0; i < 300000; i++) s += i;
  return 0;
}
int main(int c, char** v) {
  MPI_Init(&c, &v);
  for (int i = 0; i < 5000; i++) {
    pthread_t t;
    pthread_create(&t, 0, i < 4200 ? early : late, 0);
    pthread_join(t, 0);
  }
  MPI_Finalize();
}
