/* Two threads take jobs from a counter, and wait on futexes as C++'s atomic waits do. It prints what some system calls return. */
#define _GNU_SOURCE
#include <errno.h>
#include <limits.h>
#include <linux/futex.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <unistd.h>

static atomic_int has_begun, next_job;
static volatile int done;

#define SLEEPS(name, microseconds) \
  __attribute__((noinline)) void name(void) { done += usleep(microseconds); }
SLEEPS(prepare, 100000)
SLEEPS(heavy, 120001)
SLEEPS(light, 5002)

static void *worker(void *unused) {
  while (!has_begun) syscall(SYS_futex, &has_begun, FUTEX_WAIT_PRIVATE, 0, NULL);
  for (int job; (job = next_job++) < 40;) job == 0 ? heavy() : light();
  return unused;
}

int main(void) {
  pthread_t threads[2];
  for (int i = 0; i < 2; i++) pthread_create(&threads[i], NULL, worker, NULL);
  prepare();
  has_begun = 1;
  syscall(SYS_futex, &has_begun, FUTEX_WAKE_PRIVATE, INT_MAX);
  for (int i = 0; i < 2; i++) pthread_join(threads[i], NULL);

  struct timespec brief = {0, 1000};
  long changed = syscall(SYS_futex, &has_begun, FUTEX_WAIT_PRIVATE, 0, NULL);
  printf("%ld %d\n", changed, errno);
  long late = syscall(SYS_futex, &has_begun, FUTEX_WAIT_PRIVATE, 1, &brief);
  printf("%ld %d\n", late, errno);
  long unaligned = syscall(SYS_futex, (char *)&has_begun + 1, FUTEX_WAKE_PRIVATE, 1);
  printf("%ld %d\n", unaligned, errno);
  long without_mask = syscall(SYS_futex, &has_begun, FUTEX_WAKE_BITSET_PRIVATE, 1, NULL, NULL, 0);
  long with_mask = syscall(SYS_futex, &has_begun, FUTEX_WAKE_BITSET_PRIVATE, 1, NULL, NULL, 1);
  printf("%ld %ld %d\n", without_mask, with_mask, syscall(SYS_getpid) == getpid());
}
