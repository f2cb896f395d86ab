/* Samples of the running code, every 2 ms of a thread's CPU time.
 *
 * A timer on the thread's CPU clock sends a signal; see signals.c. Where no call paths are wanted, pathtune takes the samples
 * from outside with perf_event_open if it can, and the thread only asks for that. */
#include "unwind.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#define SAMPLE_NANOSECONDS 2000000 /* or the kernel's tick, if that is longer */
#define PATIENCE_SECONDS 2         /* with a pathtune that does not answer */
#define STACK_FOR_LOOKING 32768    /* bytes, for reading the map of code */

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
  uint64_t request[] = {process_name, self.number, (uint64_t)getpid(), (uint64_t)self.id, needs_answer};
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

/* Beside the exact clock, Linux has two for a thread that it advances at each tick, by where that finds the thread. */
enum { USER_AND_SYSTEM_CLOCK = -4, USER_CLOCK = -3 };

static uint64_t count_faults(void) {
  struct rusage usage = {0};
  getrusage(RUSAGE_THREAD, &usage);
  return (uint64_t)(usage.ru_minflt + usage.ru_majflt);
}

static struct tick read_tick(void) {
  struct tick tick = {.user_time = read_clock(USER_CLOCK)};
  tick.system_time = read_clock(USER_AND_SYSTEM_CLOCK) - tick.user_time;
  return tick;
}

/* was_in_kernel reports whether the tick of this sample found the thread there. Where a period has several ticks, system time
 * is carried over until it makes up a sample. */
static bool was_in_kernel(struct tick *tick, const struct tick *before) {
  int64_t in_kernel = (int64_t)(tick->system_time - before->system_time);
  int64_t period = in_kernel + (int64_t)(tick->user_time - before->user_time);
  tick->unclaimed = before->unclaimed + in_kernel;
  if (in_kernel <= 0 || 2 * tick->unclaimed < period) return false;
  tick->unclaimed -= period;
  return true;
}

/* The kernel sends the signal on its way back to the program. If that is not from a system call, it is from a fault. */
static enum kind kind_of_sample(const ucontext_t *context) {
  if (!self.workspace) return SAMPLE;
  struct tick before = self.tick;
  self.tick = read_tick();
  bool may_be_fault = was_in_kernel(&self.tick, &before) && count_faults() != self.faults;
  return may_be_fault && !is_at_system_call(running_address(context)) ? FAULT_SAMPLE : SAMPLE;
}

static void start_timer(void) {
  struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = claim_timer_signal(), .sigev_value.sival_ptr = &self};
  event._sigev_un._tid = self.id;
  /* The first sample comes at the next tick, so that a short thread has its chance too. */
  const struct itimerspec period = {.it_interval.tv_nsec = SAMPLE_NANOSECONDS, .it_value.tv_nsec = 1};
  self.has_timer = event.sigev_signo && timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &self.timer) == 0;
  self.has_lost_timer = !self.has_timer;
  if (!self.has_timer) return;
  add_signal_stack();
  self.tick = read_tick();
  self.faults = count_faults();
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

/* take_sample runs in the signal's handler, which may be on a small alternate stack of the program's. */
void take_sample(void *given) {
  if (!owns_spool()) return; /* Another thread may have filtered the system calls. */
  const ucontext_t *context = given;
  enum kind kind = kind_of_sample(context);
  uint64_t time = now();
  self.ticks++;
  self.is_short_of_stack = context->uc_stack.ss_size > 0 && context->uc_stack.ss_size < STACK_FOR_LOOKING;
  if (self.burst.is_in_untimed_call || self.tasks.is_in_runtime) {
    note_place(SAMPLE, time, 0, NULL, place_of_sample(context, time));
  } else if (self.header && self.depth == 0 && step_inside()) {
    account_now(time);
    note_code_if_due(time);
    note_place(kind, time, 0, NULL, place_of_sample(context, time));
    step_outside();
  }
  self.is_short_of_stack = false;
  if (self.workspace) self.faults = count_faults(); /* only now, so that the handler's own are not taken for the program's */
}
