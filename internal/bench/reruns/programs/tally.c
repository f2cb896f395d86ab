/* Two threads scan files, and add each one's words to a tally under a spin lock. They start in turn, so they hardly meet there. */
#include "work.h"

#include <pthread.h>

JOB(open_folder) JOB(scan) JOB(add_words)

enum { FILES = 12, MOST_THREADS = 64 };
static pthread_spinlock_t tally;

static void *count(void *number) {
  open_folder(1 + 25 * (long)number);
  for (int file = 0; file < FILES; file++) {
    scan(40);
    pthread_spin_lock(&tally);
    add_words(15);
    pthread_spin_unlock(&tally);
  }
  return NULL;
}

int main(int argc, char **argv) {
  pthread_t counters[MOST_THREADS];
  begin(&argc, &argv);
  pthread_spin_init(&tally, PTHREAD_PROCESS_PRIVATE);
  for (long i = 0; i < threads(); i++) pthread_create(&counters[i], NULL, count, (void *)i);
  for (int i = 0; i < threads(); i++) pthread_join(counters[i], NULL);
  return end();
}
