/* Has so many threads alive at once. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

static pthread_barrier_t barrier;

static void *meet(void *unused) {
  pthread_barrier_wait(&barrier);
  return unused;
}

int main(int argc, char **argv) {
  int count = atoi(argv[argc - 1]);
  pthread_t threads[count];
  pthread_attr_t small;
  pthread_attr_init(&small);
  pthread_attr_setstacksize(&small, 65536);
  pthread_barrier_init(&barrier, NULL, (unsigned)count);
  for (int i = 0; i < count; i++) {
    if (pthread_create(&threads[i], &small, meet, NULL) != 0) abort();
  }
  for (int i = 0; i < count; i++) pthread_join(threads[i], NULL);
  return puts("all met") < 0;
}
