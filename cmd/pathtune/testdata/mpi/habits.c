/* Rare habits of programs, by name. Each ends in 100 ms of kernel. */
#define _GNU_SOURCE
#include "busy.h"
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

BUSY(kernel)
BUSY(early)

static sigjmp_buf place;
static void jump(int number) { siglongjmp(place, number); }

static void jump_out_of_sleep(void) {
  signal(SIGALRM, jump);
  if (sigsetjmp(place, 1) == 0) {
    ualarm(2000, 0);
    sleep(30);
  }
}

static void forbid_opening(void) {
  struct sock_filter rules[] = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0),
      BPF_JUMP(BPF_JMP | BPF_JEQ, SYS_openat, 0, 1),
      BPF_STMT(BPF_RET, SECCOMP_RET_KILL_PROCESS),
      BPF_STMT(BPF_RET, SECCOMP_RET_ALLOW),
  };
  prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
  prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){4, rules});
}

static void have_small_stack(void) {
  static char stack[2048];
  sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
}

__attribute__((noinline)) static void leave_local_stack_set(void) {
  char stack[32768];
  sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
}

/* Its array lies where that stack was. */
__attribute__((noinline)) static void count_damaged_bytes(void) {
  volatile char data[65536];
  for (size_t i = 0; i < sizeof data; i++) data[i] = 1;
  kernel(30);
  int damaged = 0;
  for (size_t i = 0; i < sizeof data; i++) damaged += data[i] != 1;
  printf("%d\n", damaged);
}

/* No handler of fork runs, so the child has its parent's buffer. */
static void fork_unseen(void) {
  if (syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0) == 0) {
    for (int i = 0; i < 100; i++) usleep(1);
    _exit(0);
  }
  wait(NULL);
}

static void *work_briefly(void *unused) {
  kernel(1);
  return unused;
}

static void run_brief_threads(void) {
  for (int i = 0; i < 300; i++) {
    pthread_t thread;
    pthread_create(&thread, NULL, work_briefly, NULL);
    pthread_join(thread, NULL);
  }
}

#ifdef PROBES
int MPI_Init(int *argc, char ***argv) __attribute__((weak));
void GOMP_barrier(void) __attribute__((weak));
#endif

int main(int argc, char **argv) {
  const char *habit = argv[argc - 1];
  if (strcmp(habit, "jump") == 0) jump_out_of_sleep();
  if (strcmp(habit, "filter") == 0) forbid_opening();
  if (strcmp(habit, "stack") == 0) have_small_stack();
  if (strcmp(habit, "local") == 0) {
    leave_local_stack_set();
    count_damaged_bytes();
  }
  if (strcmp(habit, "clone") == 0) fork_unseen();
  if (strcmp(habit, "brief") == 0) run_brief_threads();
  if (strcmp(habit, "long") == 0) {
    early(2000);
    kernel(1900);
  }
#ifdef PROBES
  printf("%d %d\n", MPI_Init != NULL, GOMP_barrier != NULL);
#endif
  kernel(100);
  return puts(habit) < 0;
}
