/* Spends CPU time on stacks that are hard to unwind, or that a signal could harm. The first argument names a library with
 * the function in_library, and the others the cases to run. */
#define _GNU_SOURCE
#include "busy.h"
#include <alloca.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

#define MILLISECONDS 60
#define FUNCTION __attribute__((noinline)) void
#define STAY __asm__ volatile("" ::: "memory") /* on the stack, in place of a jump to the last call */

BUSY(kernel)

static const char *library;

static double cpu_milliseconds(void) {
  struct timespec time;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return time.tv_sec * 1e3 + time.tv_nsec / 1e6;
}
#define REPEAT for (double end = cpu_milliseconds() + MILLISECONDS; cpu_milliseconds() < end;)

FUNCTION recurse(int depth, double milliseconds) {
  if (depth > 0) recurse(depth - 1, milliseconds);
  if (depth == 0 && milliseconds > 0) kernel(milliseconds);
  STAY;
}
FUNCTION deep(void) { recurse(1000, MILLISECONDS); STAY; }
FUNCTION very_deep(void) { recurse(100000, MILLISECONDS); STAY; }

FUNCTION huge_frame(void) {
  volatile char buffer[4 << 20];
  buffer[0] = 1;
  kernel(MILLISECONDS * buffer[0]);
  STAY;
}

FUNCTION realigned(void) {
  volatile char aligned[64] __attribute__((aligned(64))) = {1};
  volatile char *more = alloca(aligned[0] * 100);
  more[0] = 1;
  kernel(MILLISECONDS * more[0]);
  STAY;
}

FUNCTION handler(int number) { kernel(MILLISECONDS); STAY; }
FUNCTION in_handler(void) {
  signal(SIGUSR1, handler);
  raise(SIGUSR1);
  STAY;
}

/* It must find no alternate stack but its own, and its handler must run there. */
static char own_stack[1 << 16];
FUNCTION check_stack(int number) { printf("on its own stack: %d\n", (size_t)((char *)&number - own_stack) < sizeof own_stack); }
FUNCTION alternate_stack(void) {
  stack_t before, after;
  struct sigaction action = {.sa_handler = check_stack, .sa_flags = SA_ONSTACK};
  sigaltstack(&(stack_t){.ss_sp = own_stack, .ss_size = sizeof own_stack}, &before);
  sigaction(SIGUSR2, &action, NULL);
  raise(SIGUSR2);
  kernel(MILLISECONDS);
  sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
  sigaltstack(NULL, &after);
  sigaction(SIGUSR2, NULL, &action);
  printf("disabled: %d %d, masked: %d\n", before.ss_flags, after.ss_flags, !sigisemptyset(&action.sa_mask));
}

/* Its stack is too small for a signal, and has no page below it. */
FUNCTION coroutine(void) { kernel(MILLISECONDS); STAY; }
FUNCTION in_coroutine(void) {
  static ucontext_t outer, inner;
  size_t page = getpagesize();
  char *memory = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mprotect(memory, page, PROT_NONE);
  kernel(0); /* Binding its calls takes more stack. */
  getcontext(&inner);
  inner.uc_stack = (stack_t){.ss_sp = memory + page, .ss_size = 1024};
  inner.uc_link = &outer;
  makecontext(&inner, coroutine, 0);
  swapcontext(&outer, &inner);
}

/* This one's stack is a part of the thread's own, with a page without access above it. */
FUNCTION in_fenced_coroutine(void) {
  static ucontext_t outer, inner;
  size_t page = getpagesize();
  char *memory = (char *)((size_t)alloca(10 * page) / page * page + page);
  mprotect(memory + 8 * page, page, PROT_NONE);
  getcontext(&inner);
  inner.uc_stack = (stack_t){.ss_sp = memory, .ss_size = 8 * page};
  inner.uc_link = &outer;
  makecontext(&inner, coroutine, 0);
  swapcontext(&outer, &inner);
  mprotect(memory + 8 * page, page, PROT_READ | PROT_WRITE);
}

FUNCTION loaded_later(void) {
  for (int i = 0; i < 2; i++) {
    void *opened = dlopen(library, RTLD_NOW);
    ((void (*)(double))dlsym(opened, "in_library"))(MILLISECONDS / 2);
    dlclose(opened);
  }
}

__attribute__((noinline)) void *worker(void *unused) {
  kernel(MILLISECONDS);
  STAY;
  return unused;
}
FUNCTION in_thread(void) {
  pthread_t thread;
  pthread_create(&thread, NULL, worker, NULL);
  pthread_join(thread, NULL);
}

FUNCTION in_child(void) {
  if (fork() != 0) {
    wait(NULL);
    return;
  }
  kernel(MILLISECONDS);
  _exit(0);
}

FUNCTION touch_pages(void) {
  enum { BYTES = 1 << 20 };
  volatile char *memory = mmap(NULL, BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  REPEAT {
    for (int at = 0; at < BYTES; at += 4096) memory[at] = 1;
    madvise((void *)memory, BYTES, MADV_DONTNEED);
  }
}

/* The kernel takes these page faults itself, within a system call. */
FUNCTION read_zeros(void) {
  enum { BYTES = 1 << 20 };
  char *memory = mmap(NULL, BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  int zeros = open("/dev/zero", O_RDONLY);
  REPEAT {
    if (read(zeros, memory, BYTES) < 0) abort();
    madvise(memory, BYTES, MADV_DONTNEED);
  }
}

FUNCTION reset_signals(void) {
  const unsigned long by_default[4] = {0};
  for (long number = 1; number < NSIG; number++) syscall(SYS_rt_sigaction, number, by_default, NULL, 8L);
  kernel(5 * MILLISECONDS);
  STAY;
}

#if defined __x86_64__
#define ASSEMBLY(name, text) \
  void name(long);           \
  __asm__(".text; .globl " #name "; .type " #name ", @function; " #name ": " text "; .size " #name ", . - " #name)
#define COUNT_DOWN "1: dec %rdi; jnz 1b;"
/* This is how OpenBLAS's kernels begin: they take the frame pointer, and an aligned buffer that is full of old frames. */
#define LIKE_BLAS "push %rbx; push %rbp; mov %rsp, %rbx; sub $8192, %rsp; and $-4096, %rsp; mov $8, %rbp;" \
  COUNT_DOWN "mov %rbx, %rsp; pop %rbp; pop %rbx; ret;"

ASSEMBLY(without_tables, LIKE_BLAS);
ASSEMBLY(with_empty_tables, ".cfi_startproc;" LIKE_BLAS ".cfi_endproc");
ASSEMBLY(with_wrong_tables, ".cfi_startproc; .cfi_def_cfa %rbp, 16;" LIKE_BLAS ".cfi_endproc");
ASSEMBLY(without_stack, ".cfi_startproc; mov %rsp, %rax; mov $64, %rsp;" COUNT_DOWN "mov %rax, %rsp; ret; .cfi_endproc");

/* It needs its frame pointer to be unwound. */
FUNCTION drive(void (*volatile code)(long)) {
  volatile char *more = alloca(code ? 100 : 200);
  more[0] = 0;
  recurse(2000, 0);
  REPEAT code(1000000);
}
FUNCTION no_tables(void) { drive(without_tables); STAY; }
FUNCTION empty_tables(void) { drive(with_empty_tables); STAY; }
FUNCTION wrong_tables(void) { drive(with_wrong_tables); STAY; }
FUNCTION borrowed_stack(void) { drive(without_stack); STAY; }

FUNCTION made_code(void) {
  void *code = mmap(NULL, 4096, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  memcpy(code, without_tables, 64);
  drive(code);
  munmap(code, 4096);
}
#endif

int main(int count, char **arguments) {
  library = arguments[1];
  for (int i = 2; i < count; i++) {
    ((void (*)(void))dlsym(RTLD_DEFAULT, arguments[i]))();
    puts(arguments[i]);
  }
}
