/* Two threads take each kind of lock, one thread after the other. The comments count each one's turns at each lock. */
#include <omp.h>
#include <pthread.h>

enum { SLOW = 1500, QUICK = 20000 };
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static omp_lock_t lock;
static omp_nest_lock_t nest;
static int turns;
static long double wide; /* No instruction adds to it, so GCC takes its lock for atomic updates. */

static void spin(double seconds) {
  for (double end = omp_get_wtime() + seconds; omp_get_wtime() < end;) {}
}

static void take_all(void) {
  for (int i = 0; i < SLOW; i++) { /* 1,500 */
#pragma omp critical(slow)
    spin(6e-6);
  }
  for (int i = 0; i < QUICK; i++) { /* 20,000 */
#pragma omp critical
    turns++;
  }
  for (int i = 0; i < QUICK + 1; i++) { /* 20,001 */
    if (i % 2 || !omp_test_lock(&lock)) omp_set_lock(&lock);
    turns++;
    omp_unset_lock(&lock);
  }
  for (int i = 0; i < QUICK + 2; i++) { /* 20,002 */
    pthread_mutex_lock(&mutex);
    turns++;
    pthread_mutex_unlock(&mutex);
  }
#ifndef __clang__
  for (int i = 0; i < QUICK + 3; i++) { /* 20,003 */
#pragma omp atomic
    wide++;
  }
#endif
  omp_set_nest_lock(&nest); /* 1 */
  omp_set_nest_lock(&nest);
  turns += omp_test_nest_lock(&nest);
  for (int i = 0; i < 3; i++) omp_unset_nest_lock(&nest);
}

int main(void) {
  omp_init_lock(&lock);
  omp_init_nest_lock(&nest);
#pragma omp parallel
  for (int thread = 0; thread < omp_get_num_threads(); thread++) {
    if (thread == omp_get_thread_num()) take_all();
#pragma omp barrier
  }
  return turns != omp_get_max_threads() * (3 * QUICK + 6);
}
