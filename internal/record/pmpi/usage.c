/* Compares each thread's CPU clock with the wall's, to tell how long its code was off the CPU, and why. */
#include "recorder.h"

#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

/* A look at the CPU clock costs about a microsecond, so there is at least this much between two. */
#define ACCOUNT_NANOSECONDS 250000
/* Less time off the CPU than this may be interrupts, or the two clocks' being read one after the other. */
#define NOTICEABLE_NANOSECONDS (ACCOUNT_NANOSECONDS / 2)
/* A thread cannot leave its core and come back in less. */
#define SWITCH_NANOSECONDS 2000
/* Reading the scheduler's figures costs about ten microseconds, which is little beside a wait of this length. */
#define LONG_WAIT_NANOSECONDS 10000000
/* This is ten of the longest ticks that Linux has. */
#define SILENCE_NANOSECONDS 100000000

static uint64_t difference(uint64_t more, uint64_t less) { return more > less ? more - less : 0; }

/* look is what a thread has done since the look before. */
struct look {
  uint64_t wall, cpu;
  bool has_waited, was_preempted;
};

static void count_switches(struct look *look) {
  struct rusage usage = {0};
  getrusage(RUSAGE_THREAD, &usage);
  look->has_waited = (uint64_t)usage.ru_nvcsw != self.waits;
  look->was_preempted = (uint64_t)usage.ru_nivcsw != self.preemptions;
  self.waits = (uint64_t)usage.ru_nvcsw;
  self.preemptions = (uint64_t)usage.ru_nivcsw;
}

static struct look look_at_clocks(uint64_t time) {
  uint64_t cpu_time = read_clock(CLOCK_THREAD_CPUTIME_ID);
  struct look look = {.wall = difference(time, self.accounted), .cpu = difference(cpu_time, self.cpu_time)};
  self.accounted = time;
  self.cpu_time = cpu_time;
  if (look.wall > look.cpu + SWITCH_NANOSECONDS) count_switches(&look);
  return look;
}

/* run_delay returns how long the thread has waited for a core since it last asked, or 0 if the kernel does not say. */
static uint64_t run_delay(void) {
  char text[96];
  read_small_file("/proc/thread-self/schedstat", text, sizeof text);
  const char *second = strchr(text, ' ');
  uint64_t before = self.run_delay;
  if (second) self.run_delay = strtoull(second, NULL, 10);
  return difference(self.run_delay, before);
}

/* queued_part returns how much of some time off the CPU was spent waiting for a core. */
static uint64_t queued_part(struct look look, uint64_t off) {
  if (!look.has_waited) return off;
  if (!look.was_preempted) return 0;
  uint64_t delay = run_delay();
  return delay < off ? delay : off;
}

/* settle returns the usage since the last look. Time off the CPU is the code's only as far as no call can explain it. */
static struct usage settle(uint64_t time) {
  SHIELD;
  if (self.paused_at) {
    self.paused += difference(time, self.paused_at);
    self.paused_at = time;
  }
  struct look look = look_at_clocks(time);
  struct usage usage = {.wall = look.wall, .cpu = look.cpu, .code = difference(look.wall, self.paused)};
  uint64_t off = difference(look.wall, look.cpu);
  uint64_t off_in_code = difference(off, self.paused);
  uint64_t delay_before = self.run_delay;
  if (off_in_code > NOTICEABLE_NANOSECONDS) {
    usage.queued = queued_part(look, off_in_code);
    usage.blocked = off_in_code - usage.queued;
  }
  /* A delay that is not taken off the scheduler's count now would be blamed on later code. */
  if (self.run_delay == delay_before && off > LONG_WAIT_NANOSECONDS) {
    run_delay();
  } else if (self.run_delay == delay_before && look.was_preempted && !look.has_waited) {
    self.run_delay += off;
  }
  self.paused = 0;
  return usage;
}

/* A program can block or reset the timer's signal by a system call of its own. That shows only in the lack of samples. */
static bool is_timer_silent(uint64_t more_cpu) {
  bool was_silent = self.ticks == self.accounted_ticks;
  self.accounted_ticks = self.ticks;
  self.silent_cpu = was_silent ? self.silent_cpu + more_cpu : 0;
  return self.has_timer && self.silent_cpu > SILENCE_NANOSECONDS;
}

static void add_usage(struct usage more) {
  if (!self.header || self.has_closed_usage) return;
  volatile struct usage *usage = &self.header->usage;
  usage->wall += more.wall;
  usage->cpu += more.cpu;
  usage->code += more.code;
  usage->queued += more.queued;
  usage->blocked += more.blocked;
  ADD_TO_PROCESS(cpu_since, more.cpu);
  if (self.has_lost_timer || is_timer_silent(more.cpu)) ADD_TO_PROCESS(unsampled_time, more.code - more.blocked);
}

/* open_usage counts from now on, and drops what was counted so far. */
void open_usage(uint64_t time) {
  settle(time);
  if (self.header) self.header->usage = (struct usage){0};
}

void close_usage(uint64_t time) {
  account_now(time);
  if (!self.header || self.has_closed_usage) return;
  struct usage usage = self.header->usage;
  note(USAGE, time, VALUES(usage.wall, usage.cpu, usage.code, usage.queued, usage.blocked));
  if (self.header) self.header->usage = (struct usage){0};
  self.has_closed_usage = true;
}

/* Samples cannot see blocked time, so it gets a record. A thread that only lost its core was in the code that they show. */
void account_now(uint64_t time) {
  struct usage usage = settle(time);
  add_usage(usage);
  if (usage.blocked > 0 && self.is_sampled && self.depth == 0 && !self.paused_at) note(BLOCKED, time, VALUES(usage.blocked));
}

static bool is_due(uint64_t time) { return difference(time, self.accounted) >= ACCOUNT_NANOSECONDS; }

/* account does what is too slow for every call. */
void account(uint64_t time) {
  if (!is_due(time)) return;
  account_now(time);
  note_code_if_due(time);
}

/* pause_code says that the thread leaves the program's code, for a call or to idle. */
void pause_code(uint64_t time) {
  account(time);
  if (!self.paused_at) self.paused_at = time;
}

/* A parent often reads a child's output to its end before it waits for the child. So the time that it was blocked just before
 * is part of that wait. This returns when the wait then began. */
uint64_t pause_code_for_child(uint64_t time) {
  struct usage usage = is_due(time) ? settle(time) : (struct usage){0};
  uint64_t blocked = usage.blocked;
  usage.code -= blocked;
  usage.blocked = 0;
  add_usage(usage);
  pause_code(time);
  return time - blocked;
}

/* end_pause is enough after a brief call, which cannot have waited. A look would count as the program's code, and so would
 * the wait for a core that it often brings about, since it shows the scheduler that the thread's turn is over. */
void end_pause(uint64_t time) {
  if (self.paused_at) self.paused += difference(time, self.paused_at);
  self.paused_at = 0;
}

void resume_code(uint64_t time) {
  account(time);
  end_pause(time);
}
