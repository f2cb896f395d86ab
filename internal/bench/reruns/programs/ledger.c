/* Threads price some orders, and book each in a ledger under a mutex. They start in turn, so they hardly meet there. */
#include "work.h"

#include <pthread.h>

JOB(connect_to_market) JOB(price) JOB(book)

enum { ORDERS = 12, MOST_THREADS = 64 };
static pthread_mutex_t ledger = PTHREAD_MUTEX_INITIALIZER;

static void *trade(void *number) {
  connect_to_market(1 + 8 * (long)number);
  for (int order = 0; order < ORDERS; order++) {
    price(32);
    pthread_mutex_lock(&ledger);
    book(6);
    pthread_mutex_unlock(&ledger);
  }
  return NULL;
}

int main(int argc, char **argv) {
  pthread_t traders[MOST_THREADS];
  begin(&argc, &argv);
  for (long i = 0; i < threads(); i++) pthread_create(&traders[i], NULL, trade, (void *)i);
  for (int i = 0; i < threads(); i++) pthread_join(traders[i], NULL);
  return end();
}
