/* Threads take the next index under a mutex, and add their results up under the same one. The main thread works too. */
#include "work.h"
#include <pthread.h>
JOB(align) JOB(assemble)

enum { READS = 140, MOST = 256 };
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static int next, finished;

static int take(void) {
  pthread_mutex_lock(&mutex);
  int index = next++;
  pthread_mutex_unlock(&mutex);
  return index;
}

static void *serve(void *unused) {
  for (int i = take(); i < READS; i = take()) {
    if (i == 5) assemble(380);
    else align(10 * size_of(i));
    pthread_mutex_lock(&mutex);
    finished++;
    pthread_mutex_unlock(&mutex);
  }
  return NULL;
}

int main(int argc, char **argv) {
  begin(&argc, &argv);
  pthread_t workers[MOST];
  for (int i = 1; i < threads(); i++) pthread_create(&workers[i], NULL, serve, NULL);
  serve(NULL);
  for (int i = 1; i < threads(); i++) pthread_join(workers[i], NULL);
  return end();
}
