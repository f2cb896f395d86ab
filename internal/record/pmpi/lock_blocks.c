/* A program may take a lock many millions of times, and a record for each would slow it down and fill the disk.
 *
 * So each site has an allowance of calls, which pauses between its calls refill. Once that is used up, time is cut into blocks,
 * and only the site's first call in a block is noted. The others are counted in its record. A block thus looks like one turn
 * of the program's loop, with the work of many. */
#include "locks.h"

#include <string.h>
#include <sys/mman.h>

#define ALLOWANCE 1024
#define REFILL_NANOSECONDS 1000000 /* of a pause earn one call more. It is slow, since a thread that loses its core pauses too. */
#define SITE_BITS 6
#define SITE_PROBES 4
#define SITE_BYTES (((1 << SITE_BITS) + SITE_PROBES) * sizeof(struct lock_site))

/* Blocks grow with the stretch of quick calls. A replay is off by about one block, and so by half a point. */
#define BLOCKS_IN_STRETCH 200
#define SHORTEST_BLOCK_NANOSECONDS 500000
#define LONGEST_BLOCK_NANOSECONDS 20000000

/* Many sites together may still note too much. So each noted call runs up a debt, which time pays off. Beyond the credit,
 * the pause that earns a call grows with that debt, until the thread notes one call in that much time. */
#define DEBT_NANOSECONDS 100000
#define CREDIT_NANOSECONDS (4 * ALLOWANCE * DEBT_NANOSECONDS)
#define DEBT_FOR_PAUSE 100

/* A lock that is held for long may hold up a faster run, and a replay shows that only for the turns that are noted. So time
 * under a lock earns calls too. Noting one takes a twentieth of this. A process's limit is what the advice reads in seconds. */
#define HELD_NANOSECONDS_FOR_CALL 5000
#define CALLS_FOR_HOLDING 100000
static uint64_t earned_by_holding;

/* A path that the thread has just come along costs next to nothing. But one through code that was compiled at run time took
 * 35 us in a Java program, and made it ten times as slow. So slow unwinding runs up a debt of its own. */
#define SLOW_UNWINDING_NANOSECONDS 2000
#define SLOWEST_UNWINDING_NANOSECONDS 2000000 /* In a longer one the thread has lost its core. */
#define DEBT_FOR_UNWINDING 50                 /* which keeps it to 2% of the time */
#define UNWINDING_CREDIT_NANOSECONDS (20000000ull * DEBT_FOR_UNWINDING)

/* Where calls come as quickly as an allocator's, reading the clock would take as long as the lock itself. */
#define HURRIED_NANOSECONDS 200
#define HURRIED_CALLS 31 /* that share one reading, unless the kernel ticks meanwhile */

static uint64_t least(uint64_t a, uint64_t b) { return a < b ? a : b; }
static uint64_t most(uint64_t a, uint64_t b) { return a > b ? a : b; }

static uint64_t earning_pause(uint64_t time) {
  uint64_t credit_ends = time + CREDIT_NANOSECONDS;
  return LONG_NANOSECONDS + (most(self.locks.debt_ends, credit_ends) - credit_ends) / DEBT_FOR_PAUSE;
}

static void begin_block(uint64_t time) {
  struct lock_state *locks = &self.locks;
  if (time - locks->time >= locks->block_length) locks->stretch_began = time;
  uint64_t length = least((time - locks->stretch_began) / BLOCKS_IN_STRETCH, LONGEST_BLOCK_NANOSECONDS);
  locks->block_length = most(most(length, SHORTEST_BLOCK_NANOSECONDS), earning_pause(time));
  locks->block_ends = time + locks->block_length;
  locks->block++;
}

static void update_time(void) {
  struct lock_state *locks = &self.locks;
  bool is_hurried = locks->hurried_calls > 0;
  if (is_hurried && locks->untimed_calls < locks->hurried_calls && locks->time >= self.left_at &&
      read_clock(CLOCK_MONOTONIC_COARSE) == locks->tick) {
    locks->untimed_calls++;
    return;
  }
  uint64_t time = now();
  is_hurried = time - locks->time < (locks->untimed_calls + 1) * HURRIED_NANOSECONDS;
  /* A few calls in a row prove nothing: a job may follow each few. */
  locks->quick_calls = is_hurried ? locks->quick_calls + 1 : 0;
  locks->hurried_calls = locks->quick_calls > HURRIED_CALLS ? HURRIED_CALLS : 0;
  if (locks->hurried_calls > 0) locks->tick = read_clock(CLOCK_MONOTONIC_COARSE);
  locks->untimed_calls = 0;
  if (time >= locks->block_ends) begin_block(time);
  locks->time = time;
}

/* The table belongs to the slot, since nothing may be taken from the allocator. */
static bool open_sites(void) {
  SHIELD;
  if (!self.slot->lock_sites) {
    void *sites = mmap(NULL, SITE_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (sites == MAP_FAILED) return false;
    self.slot->lock_sites = sites;
  }
  self.locks.sites = memset(self.slot->lock_sites, 0, SITE_BYTES);
  return true;
}

static struct lock_site *places_for(const void *object, const void *from) {
  return &self.locks.sites[(HANDLE(object) * GOLDEN_RATIO + HANDLE(from)) * GOLDEN_RATIO >> (64 - SITE_BITS)];
}

static struct lock_site *find_site(const void *object, const void *from) {
  struct lock_site *site = places_for(object, from);
  for (int i = 0; i < SITE_PROBES; i++) {
    if (site[i].object == object && site[i].from == from) return &site[i];
  }
  return NULL;
}

/* add_site drops the one that has gone longest without a call. */
static struct lock_site *add_site(const void *object, const void *from, uint32_t allowance) {
  struct lock_site *site = places_for(object, from);
  struct lock_site *oldest = site;
  for (int i = 1; i < SITE_PROBES; i++) {
    if (site[i].seen < oldest->seen) oldest = &site[i];
  }
  *oldest = (struct lock_site){.object = object, .from = from, .seen = self.locks.time, .allowance = allowance};
  return oldest;
}

/* is_due reports whether the site's call is to be noted, and charges the site for that. */
static bool is_due(struct lock_site *site) {
  uint64_t pause = self.locks.time - site->seen;
  site->seen = self.locks.time;
  if (pause >= LONG_NANOSECONDS && pause >= earning_pause(site->seen)) {
    site->allowance = (uint32_t)least(site->allowance + 1 + pause / REFILL_NANOSECONDS, ALLOWANCE);
  }
  if (site->allowance == 0 && site->block == self.locks.block) return false;
  if (site->allowance > 0) site->allowance--;
  site->block = self.locks.block;
  return true;
}

/* One place may take a different lock each time, as in a hash table. Those that have no site yet share one without an object,
 * and their merged calls go uncounted. */
static bool merge_first_call(const struct lock_call *call) {
  struct lock_site *shared = find_site(NULL, call->from);
  if (!shared) shared = add_site(NULL, call->from, ALLOWANCE);
  if (!is_due(shared)) return true;
  add_site(call->object, call->from, shared->allowance)->block = self.locks.block;
  return false;
}

/* merge_call reports whether the call needs no record. Otherwise note_unmerged must follow. */
bool merge_call(const struct lock_call *call) {
  if (!self.locks.sites && !open_sites()) return false;
  update_time();
  struct lock_site *site = find_site(call->object, call->from);
  if (!site) return merge_first_call(call);
  uint64_t *count = is_due(site) || site->count_at == 0 ? NULL : buffered_word(site->count_at);
  if (count) ++*count;
  return count != NULL;
}

/* note_unmerged takes the position at which the call's record counts those that follow it. */
void note_unmerged(const struct lock_call *call, uint64_t count_at) {
  struct lock_state *locks = &self.locks;
  update_time();
  locks->debt_ends = most(locks->debt_ends, locks->time) + DEBT_NANOSECONDS;
  struct lock_site *site = locks->sites ? find_site(call->object, call->from) : NULL;
  if (site) site->count_at = count_at;
}

/* credit_section is for the release of a lock whose acquisition was noted. */
void credit_section(const struct held_lock *held) {
  struct lock_state *locks = &self.locks;
  if (!locks->sites || __atomic_load_n(&earned_by_holding, __ATOMIC_RELAXED) >= CALLS_FOR_HOLDING) return;
  struct lock_site *site = find_site(held->lock, held->from);
  uint64_t earned = site ? least((now() - held->since) / HELD_NANOSECONDS_FOR_CALL, ALLOWANCE - site->allowance) : 0;
  if (earned == 0) return;
  __atomic_add_fetch(&earned_by_holding, earned, __ATOMIC_RELAXED);
  site->allowance += (uint32_t)earned;
  locks->debt_ends -= least(earned * DEBT_NANOSECONDS, locks->debt_ends);
}

/* affordable_place is for a call that does not wait. Beyond the credit, it has only the direct caller. */
struct place affordable_place(const void *from, uint64_t time) {
  struct lock_state *locks = &self.locks;
  if (locks->unwinding_debt_ends > time + UNWINDING_CREDIT_NANOSECONDS) return (struct place){HANDLE(from), 0};
  uint64_t began = now();
  struct place place = place_of_call(from, time);
  uint64_t cost = least(now() - began, SLOWEST_UNWINDING_NANOSECONDS);
  if (cost >= SLOW_UNWINDING_NANOSECONDS) locks->unwinding_debt_ends = most(locks->unwinding_debt_ends, time) + cost * DEBT_FOR_UNWINDING;
  return place;
}
