/* Each thread reads a table of routes, and then writes what it has learnt, under a read-write lock. */
#include "work.h"

#include <pthread.h>

JOB(receive) JOB(find_route) JOB(probe) JOB(update_route)

enum { PACKETS = 9, MOST_THREADS = 64 };
static pthread_rwlock_t table = PTHREAD_RWLOCK_INITIALIZER;

static void *forward(void *number) {
  for (int packet = 0; packet < PACKETS; packet++) {
    receive(3);
    pthread_rwlock_rdlock(&table);
    find_route(2);
    pthread_rwlock_unlock(&table);
    probe(70 * size_of(PACKETS * (long)number + packet));
    pthread_rwlock_wrlock(&table);
    update_route(12);
    pthread_rwlock_unlock(&table);
  }
  return NULL;
}

int main(int argc, char **argv) {
  pthread_t routers[MOST_THREADS];
  begin(&argc, &argv);
  for (long i = 0; i < threads(); i++) pthread_create(&routers[i], NULL, forward, (void *)i);
  for (int i = 0; i < threads(); i++) pthread_join(routers[i], NULL);
  return end();
}
