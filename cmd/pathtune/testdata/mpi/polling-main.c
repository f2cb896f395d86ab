/* A thread works for 0.1 s, and the main thread sleeps in a loop. If that is until a flag is set, half the job saves 0.05 s.
 * So it does if the main thread waits with a timeout, or does the job while another sleeps until it is stopped.
 * With "timed" the loop is for a longer, fixed time, and nothing is saved. */
#include <pthread.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t finished = PTHREAD_COND_INITIALIZER;
static _Atomic int is_done;

__attribute__((noinline)) void *job(void *unused) {
  usleep(100000);
  pthread_mutex_lock(&mutex);
  is_done = 1;
  pthread_cond_signal(&finished);
  pthread_mutex_unlock(&mutex);
  return NULL;
}

static int look_under_mutex(void) {
  pthread_mutex_lock(&mutex);
  int found = is_done;
  pthread_mutex_unlock(&mutex);
  return found;
}

static void wait_with_timeouts(void) {
  pthread_mutex_lock(&mutex);
  while (!is_done) {
    struct timespec limit;
    clock_gettime(CLOCK_REALTIME, &limit);
    long nanoseconds = limit.tv_nsec + 30000000;
    limit.tv_sec += nanoseconds / 1000000000;
    limit.tv_nsec = nanoseconds % 1000000000;
    pthread_cond_timedwait(&finished, &mutex, &limit);
  }
  pthread_mutex_unlock(&mutex);
}

static void *watch(void *unused) {
  while (!is_done) usleep(15000);
  return NULL;
}

int main(int argc, char **argv) {
  pthread_t worker;
  if (strcmp(argv[1], "watched") == 0) {
    pthread_create(&worker, NULL, watch, NULL);
    job(NULL);
    return pthread_join(worker, NULL);
  }
  pthread_create(&worker, NULL, job, NULL);
  if (strcmp(argv[1], "atomic") == 0) {
    while (!is_done) usleep(8000);
  } else if (strcmp(argv[1], "locked") == 0) {
    while (!look_under_mutex()) usleep(8000);
  } else if (strcmp(argv[1], "timeouts") == 0) {
    wait_with_timeouts();
  } else {
    for (int i = 0; i < 30; i++) usleep(8000);
  }
  return pthread_join(worker, NULL);
}
