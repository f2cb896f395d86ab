/* A semaphore lets only two threads into the solver at a time. */
#include "work.h"

#include <pthread.h>
#include <semaphore.h>

JOB(mesh) JOB(solve)

enum { LICENCES = 2, CASES = 8, MOST_THREADS = 64 };
static sem_t licences;

static void *run_cases(void *number) {
  for (int i = 0; i < CASES; i++) {
    mesh(50 * size_of(CASES * (long)number + i));
    sem_wait(&licences);
    solve(14);
    sem_post(&licences);
  }
  return NULL;
}

int main(int argc, char **argv) {
  pthread_t users[MOST_THREADS];
  begin(&argc, &argv);
  sem_init(&licences, 0, LICENCES);
  for (long i = 0; i < threads(); i++) pthread_create(&users[i], NULL, run_cases, (void *)i);
  for (int i = 0; i < threads(); i++) pthread_join(users[i], NULL);
  return end();
}
