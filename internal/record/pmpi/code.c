/* Which code runs between the calls: by the compiler's hooks, or by samples.
 *
 * The timer runs on the thread's CPU clock, so it never wakes a thread that waits. What it cannot see is measured apart:
 * sleeps as calls, and other waiting as the difference between that clock and the wall's. */
#include "recorder.h"

#include <errno.h>
#include <execinfo.h>
#include <limits.h>
#include <link.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

#define SAMPLE_NANOSECONDS 1000000 /* or the kernel's tick, if that is longer */
#define ACCOUNT_NANOSECONDS 250000 /* between two looks at the CPU clock, which cost a microsecond */
#define DEEPEST_PATH 128

static int sample_signal;
static void take_sample(int number, siginfo_t *cause, void *context);
static void choose_signal(void);

void note_place(enum kind kind, uint64_t time, const uint64_t *first, const void *address) {
  void *path[DEEPEST_PATH];
  int length = wants_call_paths && self.depth == 0 ? backtrace(path, DEEPEST_PATH) : 0, at = 0;
  while (at < length && path[at] != address) at++;
  begin_record(kind, time, (first != NULL) + (size_t)(at < length ? length - at : 1));
  if (first) put(*first);
  put(HANDLE(address));
  while (++at < length) put(HANDLE(path[at]));
  end_record();
}

static int note_library(struct dl_phdr_info *library, size_t size, void *file) {
  (void)size;
  char path[PATH_MAX];
  struct stat facts = {0};
  const char *name = library->dlpi_name[0] ? library->dlpi_name : "/proc/self/exe";
  if (realpath(name, path) && stat(path, &facts) == 0) name = path;
  for (const ElfW(Phdr) *part = library->dlpi_phdr; part < library->dlpi_phdr + library->dlpi_phnum; part++) {
    if (part->p_type == PT_LOAD && part->p_flags & PF_X) {
      unsigned long base = library->dlpi_addr, start = base + part->p_vaddr;
      dprintf(*(int *)file, "code %lu %lu %lu %lld %s%c", start, start + part->p_memsz, base, (long long)facts.st_mtime, name, 0);
    }
  }
  return 0;
}

static int count_loads(struct dl_phdr_info *library, size_t size, void *loads) {
  (void)size;
  *(uint64_t *)loads = library->dlpi_adds;
  return 1;
}

/* note_libraries says where all code lies, if any was loaded since the last time. */
void note_libraries(void) {
  static uint64_t noted;
  uint64_t loads = 0;
  int kept = errno, file;
  dl_iterate_phdr(count_loads, &loads);
  if (__atomic_exchange_n(&noted, loads, __ATOMIC_RELAXED) != loads && (file = open_names()) >= 0) {
    dl_iterate_phdr(note_library, &file);
    close(file);
  }
  errno = kept;
}

void note_blocking(uint64_t time, bool was_in_program) {
  struct timespec clock;
  struct rusage usage;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &clock);
  getrusage(RUSAGE_THREAD, &usage);
  uint64_t cpu_time = (uint64_t)clock.tv_sec * 1000000000 + (uint64_t)clock.tv_nsec;
  int64_t off = (int64_t)(time - self.accounted) - (int64_t)(cpu_time - self.cpu_time);
  /* A thread that only lost its core was still in the code that the samples show. */
  if (was_in_program && self.depth == 0 && off > ACCOUNT_NANOSECONDS / 2 && (uint64_t)usage.ru_nvcsw != self.waits) note(BLOCKED, time, 1, (uint64_t[]){(uint64_t)off});
  self.cpu_time = cpu_time;
  self.waits = (uint64_t)usage.ru_nvcsw;
  self.accounted = time;
}

/* The addresses of a library that is closed may serve another. */
CALL(dlclose);
int dlclose(void *library) {
  bool is_noted = self.header && step_inside();
  if (is_noted) {
    note_libraries();
    step_outside();
  }
  int result = REAL(dlclose)(library), file = is_noted ? open_names() : -1;
  if (file >= 0) {
    dprintf(file, "closed %llu%c", (unsigned long long)now(), 0);
    close(file);
  }
  return result;
}

/* A program that takes over the signal keeps it. */
static void yield_signal(void) {
  struct sigaction present;
  if (sigaction(self.signal, NULL, &present) != 0 || present.sa_sigaction == take_sample) return;
  stop_sampling();
  if (sample_signal == self.signal) choose_signal();
  start_sampling();
}

/* account does what is too slow for every call. */
void account(uint64_t time, bool was_in_program) {
  if (time - self.accounted < ACCOUNT_NANOSECONDS) return;
  if (self.is_sampled) note_blocking(time, was_in_program);
  if (was_in_program) note_libraries();
  if (was_in_program && self.has_timer) yield_signal();
  self.accounted = time;
}

static void *address_in(const ucontext_t *context) {
#if defined __x86_64__
  return (void *)context->uc_mcontext.gregs[REG_RIP];
#elif defined __aarch64__
  return (void *)context->uc_mcontext.pc;
#elif defined __powerpc64__
  return (void *)context->uc_mcontext.gp_regs[32];
#else
  (void)context;
  return NULL;
#endif
}

static void take_sample(int number, siginfo_t *cause, void *context) {
  (void)number;
  if (cause->si_code != SI_TIMER || !self.header || self.depth > 0 || !step_inside()) return;
  int kept = errno;
  uint64_t time = now();
  note_blocking(time, true);
  note_place(SAMPLE, time, NULL, address_in(context));
  errno = kept;
  step_outside();
}

/* Both signals are ignored by default, so a program that resets its handlers or runs another is not killed by one. */
static void choose_signal(void) {
  struct sigaction action = {.sa_sigaction = take_sample, .sa_flags = SA_SIGINFO | SA_RESTART}, present;
  const int harmless[] = {SIGURG, SIGWINCH};
  void *path[1];
  if (wants_call_paths) backtrace(path, 1); /* the first call loads a library */
  sigfillset(&action.sa_mask);
  sample_signal = 0;
  for (int i = 0; i < 2 && !sample_signal; i++) {
    if (sigaction(harmless[i], NULL, &present) == 0 && present.sa_handler == SIG_DFL && sigaction(harmless[i], &action, NULL) == 0) sample_signal = harmless[i];
  }
}

void start_sampling(void) {
  static pthread_once_t chosen = PTHREAD_ONCE_INIT;
  pthread_once(&chosen, choose_signal);
  struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = self.signal = sample_signal, ._sigev_un._tid = (pid_t)syscall(SYS_gettid)};
  struct itimerspec period = {{0, SAMPLE_NANOSECONDS}, {0, SAMPLE_NANOSECONDS}};
  self.is_sampled = true;
  note_blocking(now(), false);
  self.has_timer = sample_signal && timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &self.timer) == 0;
  if (self.has_timer) timer_settime(self.timer, 0, &period, NULL);
}

void stop_sampling(void) {
  if (self.has_timer) timer_delete(self.timer);
  self.has_timer = false;
}

void __cyg_profile_func_enter(void *function, void *from) {
  (void)from;
  if (!wants_hooks || !step_inside()) return;
  uint64_t time = now();
  account(time, true);
  self.depth++;
  note(ENTER_FUNCTION, time, 1, (uint64_t[]){HANDLE(function)});
  step_outside();
}

void __cyg_profile_func_exit(void *function, void *from) {
  (void)from;
  if (self.depth == 0 || !step_inside()) return;
  uint64_t time = now();
  note(LEAVE_FUNCTION, time, 1, (uint64_t[]){HANDLE(function)});
  if (--self.depth == 0) account(time, false);
  if (self.depth == 0 && is_in_world && wants_samples && self.header == process && !self.is_sampled) { /* its caller has no hooks */
    process->is_sampled = true;
    start_sampling();
  }
  step_outside();
}

#define SLEEP(type, name, parameters, arguments) WAITING(type, name, parameters, arguments, self.is_sampled && self.depth == 0)

SLEEP(unsigned, sleep, (unsigned seconds), (seconds))
SLEEP(int, usleep, (useconds_t microseconds), (microseconds))
SLEEP(int, nanosleep, (const struct timespec *time, struct timespec *left), (time, left))
SLEEP(int, clock_nanosleep, (clockid_t clock, int flags, const struct timespec *time, struct timespec *left), (clock, flags, time, left))
