/* Its constructor waits for a thread, while dlopen holds the loader's lock. */
#include <pthread.h>
#include <semaphore.h>
static sem_t up;
static void* work(void* p) {
  sem_post(&up);
  return p;
}
__attribute__((constructor)) static void init(void) {
  pthread_t t;
  sem_init(&up, 0, 0);
  pthread_create(&t, 0, work, 0);
  sem_wait(&up);
  pthread_detach(t);
}
