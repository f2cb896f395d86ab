/* Takes, blocks, waits for and resets every signal, computing in between, and prints all that it sees. */
#define _GNU_SOURCE
#include "busy.h"
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/signalfd.h>
#include <sys/syscall.h>
#include <unistd.h>

BUSY(kernel)

static volatile int caught[NSIG];
static sigset_t all;

static void count(int number) { caught[number]++; }

#define EACH_SIGNAL for (int number = 1; number < NSIG; number++) if (sigismember(&all, number))

static void show(const char *when) {
  sigset_t mask, pending;
  pthread_sigmask(SIG_BLOCK, NULL, &mask);
  sigpending(&pending);
  printf("%s:", when);
  EACH_SIGNAL {
    struct sigaction action;
    sigaction(number, NULL, &action);
    printf(" %d%d%d%d", caught[number], action.sa_handler == count, sigismember(&mask, number), sigismember(&pending, number));
  }
  puts("");
}

static void *work(void *unused) {
  kernel(40);
  show("in a thread");
  return unused;
}

static void block_for_a_moment(int number) {
  sigset_t before;
  pthread_sigmask(SIG_SETMASK, &all, &before);
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  count(number);
}

static void *show_at_once(void *unused) {
  show("in a new thread");
  return unused;
}

/* Go's runtime opens a new thread's mask like this, and may start a further thread before any signal has come. */
static void open_behind_libc(void) {
  sigset_t none;
  sigemptyset(&none);
  pthread_sigmask(SIG_SETMASK, &all, NULL);
  syscall(SYS_rt_sigprocmask, SIG_SETMASK, &none, NULL, NSIG / 8);
}

static void look_at_mask(int number) {
  sigset_t mask;
  pthread_sigmask(SIG_BLOCK, NULL, &mask);
  count(number);
}

/* The mask that a handler sees within sigsuspend does not last. */
static void suspend_with_all_blocked(void) {
  sigset_t none;
  sigemptyset(&none);
  signal(SIGHUP, look_at_mask);
  pthread_sigmask(SIG_SETMASK, &all, NULL);
  raise(SIGHUP);
  sigsuspend(&none);
  show("after a suspension");
  printf("a bad pointer gives %d\n", pthread_sigmask(SIG_SETMASK, &none, (sigset_t *)8));
}

static void change_masks_unseen(void) {
  open_behind_libc();
  block_for_a_moment(SIGHUP);
  raise(SIGURG);
  show("opened unseen");

  pthread_t thread;
  open_behind_libc();
  pthread_create(&thread, NULL, show_at_once, NULL);
  pthread_join(thread, NULL);

  signal(SIGURG, block_for_a_moment);
  raise(SIGURG);
  raise(SIGURG);
  show("after a handler that blocks");
}

int main(void) {
  sigfillset(&all);
  sigdelset(&all, SIGKILL);
  sigdelset(&all, SIGSTOP);
  show("at first");

  EACH_SIGNAL signal(number, count);
  kernel(40);
  EACH_SIGNAL raise(number);
  show("handled");
  change_masks_unseen();
  suspend_with_all_blocked();

  EACH_SIGNAL signal(number, SIG_DFL);
  kernel(40);
  printf("waited %d %d\n", poll(NULL, 0, 10), usleep(1000));

  sigprocmask(SIG_BLOCK, &all, NULL);
  pthread_t thread;
  pthread_create(&thread, NULL, work, NULL);
  pthread_join(thread, NULL);
  kernel(40);
  struct signalfd_siginfo cause;
  printf("found %d %zd\n", sigtimedwait(&all, NULL, &(struct timespec){0}), read(signalfd(-1, &all, SFD_NONBLOCK), &cause, sizeof cause));

  kill(getpid(), SIGURG);
  for (int number = SIGRTMIN; number <= SIGRTMAX; number++) kill(getpid(), number);
  show("pending");
  for (int number = SIGRTMIN - 1, taken; number <= SIGRTMAX && sigwait(&all, &taken) == 0; number++) printf("%d ", taken);
  return 5;
}
