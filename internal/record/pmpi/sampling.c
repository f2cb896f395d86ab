/* Samples of the running code, every 2 ms of a thread's CPU time.
 *
 * Where it can, pathtune takes them from outside with perf_event_open, and the thread only asks for that. On another node,
 * where the kernel refuses, or for call paths, a timer on the thread's CPU clock sends a signal; see signals.c. */
#include "recorder.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <ucontext.h>
#include <unistd.h>

#define SAMPLE_NANOSECONDS 2000000 /* or the kernel's tick, if that is longer */
#define PATIENCE_SECONDS 2         /* with a pathtune that does not answer */
#define STACK_FOR_UNWINDING 32768  /* bytes */

static struct sockaddr_un collector;
static socklen_t collector_size; /* 0 where there is none */

/* Its socket has an abstract name, which is no file and cannot be reached from another node. */
static void find_collector(void) {
  static bool has_looked;
  if (has_looked) return;
  has_looked = true;
  const char *name = getenv("OMPI_PATHTUNE_COLLECTOR");
  if (!name || !*name || strlen(name) >= sizeof collector.sun_path - 1) return;
  collector.sun_family = AF_UNIX;
  strcpy(collector.sun_path + 1, name);
  collector_size = (socklen_t)(offsetof(struct sockaddr_un, sun_path) + 1 + strlen(name));
}

static bool converse(int line) {
  const struct timeval patience = {PATIENCE_SECONDS, 0};
  const int yes = 1;
  setsockopt(line, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
  setsockopt(line, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
  setsockopt(line, SOL_SOCKET, SO_PASSCRED, &yes, sizeof yes); /* which also gives this end an address */
  if (connect(line, (const struct sockaddr *)&collector, collector_size) != 0) return false;
  /* A program that starts a thread for each small job should not wait each time. What served the slot before will again. */
  bool needs_answer = self.slot->lives == 0;
  uint64_t request[] = {process_name, self.number, (uint64_t)getpid(), (uint64_t)syscall(SYS_gettid), needs_answer};
  if (send(line, request, sizeof request, MSG_NOSIGNAL) != sizeof request) return false;
  char is_granted = !needs_answer;
  while (needs_answer && recv(line, &is_granted, 1, 0) < 0 && errno == EINTR) continue;
  return is_granted;
}

static bool ask_collector(void) {
  find_collector();
  int line = __atomic_load_n(&collector_size, __ATOMIC_RELAXED) > 0 ? socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0) : -1;
  if (line < 0) return false;
  bool is_granted = converse(line);
  close(line);
  if (!is_granted) __atomic_store_n(&collector_size, 0, __ATOMIC_RELAXED);
  return is_granted;
}

static void start_timer(void) {
  struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = claim_timer_signal(), .sigev_value.sival_ptr = &self};
  event._sigev_un._tid = (pid_t)syscall(SYS_gettid);
  /* The first sample comes at the next tick, so that a short thread has its chance too. */
  const struct itimerspec period = {.it_interval.tv_nsec = SAMPLE_NANOSECONDS, .it_value.tv_nsec = 1};
  self.has_timer = event.sigev_signo && timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &self.timer) == 0;
  self.has_lost_timer = !self.has_timer;
  if (self.has_timer) timer_settime(self.timer, 0, &period, NULL);
}

void start_sampling(void) {
  SHIELD;
  if (self.is_sampled) return;
  self.is_sampled = true;
  if (!ask_collector()) {
    start_timer();
  } else if (self.header) {
    self.header->is_collected = true;
  }
}

void stop_sampling(void) {
  if (self.has_timer) timer_delete(self.timer);
  self.has_timer = false;
  self.is_sampled = false;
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

/* take_sample runs in the signal's handler, which is on the program's alternate stack if it has one. */
void take_sample(void *context) {
  if (self.burst.is_in_untimed_call) note_place(SAMPLE, now(), 0, NULL, address_in(context), false);
  if (!self.header || self.depth > 0 || !step_inside()) return;
  const stack_t *stack = &((const ucontext_t *)context)->uc_stack;
  bool has_room = stack->ss_size == 0 || stack->ss_size >= STACK_FOR_UNWINDING;
  uint64_t time = now();
  account_now(time);
  if (has_room) note_code_if_due(time);
  note_place(SAMPLE, time, 0, NULL, address_in(context), has_room);
  step_outside();
}
