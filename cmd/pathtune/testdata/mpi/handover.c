/* A semaphore, a read-write lock and a dynamic loop. All waiting is in waiter, which does no work. */
#include <mpi.h>
#include <pthread.h>
#include <semaphore.h>
#include <time.h>

#define NAP(name) __attribute__((noinline)) void name(void) { nanosleep(&(struct timespec){0, 100000000}, NULL); }
NAP(before_post) NAP(under_lock) NAP(afterwards)

static sem_t semaphore;
static pthread_rwlock_t lock = PTHREAD_RWLOCK_INITIALIZER;

static void *waiter(void *unused) {
  sem_wait(&semaphore); /* which it starts with */
  sem_wait(&semaphore);
  pthread_rwlock_rdlock(&lock);
  afterwards();
  pthread_rwlock_unlock(&lock);
  return unused;
}

int main(int argc, char **argv) {
  pthread_t thread;
  int sum = 0;
  MPI_Init(&argc, &argv);
  sem_init(&semaphore, 0, 1);
  pthread_rwlock_wrlock(&lock);
  pthread_create(&thread, NULL, waiter, NULL);
  before_post();
  sem_post(&semaphore);
  under_lock();
  pthread_rwlock_unlock(&lock);
  pthread_join(thread, NULL);
#pragma omp parallel for schedule(dynamic) num_threads(2) reduction(+ : sum)
  for (int i = 0; i < 100; i++) sum += i;
  return MPI_Finalize() || sum != 4950;
}
