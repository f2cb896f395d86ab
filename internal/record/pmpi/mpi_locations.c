/* Decides which one-sided calls get a record of their own: those that may hand out a job, hand on a lock, or wait for a flag.
 *
 * Where a thread comes back to one counter or lock very often, only one call in each block of time is noted. The jobs between
 * two of those then count as one. */
#include "mpi_windows.h"

#define LONGEST_BLOCK_NANOSECONDS 1000000
#define BLOCKS_IN_PHASE 100 /* at least, so that no block is more than 1% of the time since the latest collective */

#define LARGE_BYTES 4096       /* A transfer from this size on is noted, since it explains the time of later calls. */
#define LARGEST_VARIABLE 64    /* in bytes, as a counter or a flag is */
#define MOST_NOTED_IN_BLOCK 32 /* from one call site, in the longest. A hash table or a graph has a new variable for each call. */
#define CALLS_IN_EXCLUSIVE 8   /* are noted under an exclusive lock: enough to see a counter, and where the lock is really taken */
#define BRIEF_HOLD_NANOSECONDS 10000
#define TURNS_AFTER_LONG_HOLD 64 /* are all noted, since they may be long too */

#define SLOT_BITS 8

/* location is a variable or a lock, as one thread uses it. Threads that meet in a slot cost each other only some records. */
struct location {
  uint64_t key;
  uint64_t noted_at;
  uint64_t merged;
  /* Of a lock */
  uint64_t held_since;
  unsigned turns_to_note;
  bool is_exclusive, is_noted;
};

struct allowance {
  uint64_t since;
  unsigned used;
};

static struct allowance allowances[1 << SLOT_BITS];
static struct location updated[1 << SLOT_BITS], fetched[1 << SLOT_BITS], locked[1 << SLOT_BITS];
static uint64_t phase_began;

static __thread struct {
  int locks;
  unsigned calls_to_note; /* under an exclusive lock */
  bool is_merging;
} own __attribute__((tls_model("initial-exec")));

void begin_phase(void) { __atomic_store_n(&phase_began, now(), __ATOMIC_RELAXED); }

bool is_merging_accesses(void) { return own.is_merging; }

static uint64_t key_of(MPI_Win window, int target, MPI_Aint displacement) {
  uint64_t key = HANDLE(window) + self.number;
  key = (key ^ key >> 32) * GOLDEN_RATIO + (uint64_t)target;
  key = (key ^ key >> 32) * GOLDEN_RATIO + (uint64_t)displacement;
  return (key ^ key >> 32) * GOLDEN_RATIO;
}

static struct location *slot_in(struct location *table, uint64_t key) { return &table[key >> (64 - SLOT_BITS)]; }

/* begins_block reports whether the latest noted use of a location is a block ago, or in an earlier phase. */
static bool begins_block(struct location *location, uint64_t time) {
  uint64_t began = __atomic_load_n(&phase_began, __ATOMIC_RELAXED);
  uint64_t block = (time - began) / BLOCKS_IN_PHASE;
  if (block > LONGEST_BLOCK_NANOSECONDS) block = LONGEST_BLOCK_NANOSECONDS;
  own.is_merging = time - location->noted_at < block;
  if (!own.is_merging) location->noted_at = time;
  return !own.is_merging;
}

static uint64_t start_of(const struct quiet_call *quiet) { return quiet->invocation->is_untimed ? now() : quiet->began; }

/* Each window and call site has an allowance of its own, so that a table's updates do not use up that of a counter. */
static bool has_allowance(MPI_Win window, const void *from, uint64_t time) {
  struct allowance *allowance = &allowances[key_of(window, 0, (MPI_Aint)HANDLE(from)) >> (64 - SLOT_BITS)];
  if (time - allowance->since > LONGEST_BLOCK_NANOSECONDS) *allowance = (struct allowance){.since = time};
  return allowance->used++ < MOST_NOTED_IN_BLOCK;
}

/* A read matters only where it is of a variable that the thread has just used. */
static bool should_note_variable(struct rma_access *access, const struct quiet_call *quiet) {
  uint64_t key = key_of(access->window, access->target, access->displacement);
  bool is_read = access->kind == ACCESS_GET || access->kind == ACCESS_FETCH;
  struct location *location = slot_in(is_read ? fetched : updated, key);
  if (location->key != key) {
    *location = (struct location){.key = key};
    if (is_read && slot_in(updated, key)->key != key) return false;
  }
  uint64_t time = start_of(quiet);
  if (!begins_block(location, time) || !has_allowance(access->window, quiet->invocation->from, time)) {
    location->merged++;
    return false;
  }
  access->merged = location->merged;
  location->merged = 0;
  return true;
}

bool should_note_flush(void) {
  if (own.calls_to_note == 0) return false;
  own.calls_to_note--;
  return true;
}

bool should_note_access(struct rma_access *access, const struct quiet_call *quiet) {
  if (access->target == MPI_PROC_NULL) return false;
  if (should_note_flush() || access->bytes >= LARGE_BYTES) return true;
  bool only_writes = access->kind == ACCESS_PUT || access->kind == ACCESS_ACCUMULATE;
  bool is_plain_read = access->kind == ACCESS_GET && own.locks == 0; /* which only the next fence or the like completes */
  return !only_writes && !is_plain_read && access->bytes <= LARGEST_VARIABLE && should_note_variable(access, quiet);
}

bool should_note_lock(MPI_Win window, int target, bool is_exclusive, const struct quiet_call *quiet) {
  uint64_t key = key_of(window, target, 0);
  struct location *lock = slot_in(locked, key);
  if (lock->key != key || lock->is_exclusive != is_exclusive) *lock = (struct location){.key = key, .is_exclusive = is_exclusive};
  own.locks++;
  if (lock->turns_to_note == 0) return begins_block(lock, start_of(quiet));
  lock->turns_to_note--;
  return true;
}

uint64_t merged_holds(MPI_Win window, int target) { return slot_in(locked, key_of(window, target, 0))->merged; }

/* A lock that had to be waited for is noted after all. */
void begin_hold(MPI_Win window, int target, const struct quiet_call *quiet) {
  bool is_noted = quiet->is_entered;
  struct location *lock = slot_in(locked, key_of(window, target, 0));
  lock->is_noted = is_noted;
  lock->merged = is_noted ? 0 : lock->merged + 1;
  lock->held_since = quiet->ended ? quiet->ended : now();
  if (is_noted && lock->is_exclusive) own.calls_to_note = CALLS_IN_EXCLUSIVE;
}

/* The end of a long hold is noted even if its beginning was not. */
bool should_note_unlock(MPI_Win window, int target, const struct quiet_call *quiet) {
  uint64_t key = key_of(window, target, 0);
  struct location *lock = slot_in(locked, key);
  if (own.locks > 0) own.locks--;
  if (lock->key != key) return true;
  if (lock->is_exclusive) own.calls_to_note = 0;
  bool was_long = start_of(quiet) > lock->held_since + BRIEF_HOLD_NANOSECONDS;
  if (was_long) lock->turns_to_note = TURNS_AFTER_LONG_HOLD;
  return lock->is_noted || was_long;
}
