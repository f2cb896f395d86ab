/* Writes the records of calls of locks, conditions and semaphores, unless lock_blocks.c merges them.
 *
 * A release is noted if its acquisition was. Beyond that, every long wait is noted, and so is the call that may end it.
 * Of the short waits in a block the first is noted, and takes on the time of the others. */
#include "locks.h"

/* The values of a record from ACQUIRE to LOWER, of a SIGNAL or of a BRIEF_CALL, counted from its first word. */
enum { MERGED = 4, WAITED };

/* waiters has the threads that wait for the objects of one hash. */
struct waiters {
  unsigned count;
  uint64_t since; /* when they last got on, or a call that may wake them was noted */
};

#define BUCKETS 4093
static struct waiters buckets[BUCKETS];

static struct waiters *waiters_for(const void *object) { return &buckets[HANDLE(object) / 8 % BUCKETS]; }
static void set_since(struct waiters *waiters, uint64_t time) { __atomic_store_n(&waiters->since, time, __ATOMIC_RELAXED); }
static bool has_any(const struct waiters *waiters) { return __atomic_load_n(&waiters->count, __ATOMIC_SEQ_CST) > 0; }

static bool have_waited_long(const struct waiters *waiters) {
  return now() >= __atomic_load_n(&waiters->since, __ATOMIC_RELAXED) + LONG_NANOSECONDS;
}

static struct held_lock *find_held(const void *lock) {
  for (unsigned i = self.locks.held_count; i > 0; i--) {
    if (self.locks.held[i - 1].lock == lock) return &self.locks.held[i - 1];
  }
  return NULL;
}

/* A thread that holds too many forgets one, whose release is then noted only if somebody waits for it. */
static void add_held(const struct lock_call *call) {
  struct lock_state *locks = &self.locks;
  if (find_held(call->object)) return;
  if (locks->held_count < COUNT_OF(locks->held)) locks->held_count++;
  locks->held[locks->held_count - 1] = (struct held_lock){.lock = call->object, .from = call->from, .since = locks->time};
}

/* The buffer may have been flushed by the record itself, and then note_unmerged is of no harm. */
static void after_record(const struct lock_call *call, uint64_t position) {
  if (call->kind == RELEASE) return;
  note_unmerged(call, position + MERGED);
  if (call->kind == ACQUIRE) add_held(call);
  self.locks.waited_at = 0;
}

static void note_brief_call(const struct lock_call *call) {
  uint64_t time = now();
  if (self.burst.window > 0) close_window(time);
  account(time);
  struct place place = affordable_place(call->from, time);
  uint64_t position = self.written;
  note_place(BRIEF_CALL, time, VALUES(HANDLE(call->object), call->detail, 0, call->kind, number_of(call->call)), place);
  if (self.locks.waited_until == self.left_at) self.locks.waited_until = time;
  self.left_at = time;
  after_record(call, position);
}

/* note_taking is for a call that has succeeded without waiting. */
void note_taking(const struct lock_call *call) {
  if (!step_inside()) return;
  struct held_lock *held = call->kind == ACQUIRE ? find_held(call->object) : NULL;
  if (held) {
    held->recursions++;
  } else if (!merge_call(call)) {
    note_brief_call(call);
  }
  step_outside();
}

static bool is_giving_noted(const struct lock_call *call, bool is_awaited) {
  if (call->kind != RELEASE) return (is_awaited && have_waited_long(waiters_for(call->object))) || !merge_call(call);
  struct held_lock *held = find_held(call->object);
  if (!held) return is_awaited && have_waited_long(waiters_for(call->object));
  if (held->recursions > 0) {
    held->recursions--;
    return false;
  }
  credit_section(held);
  *held = self.locks.held[--self.locks.held_count];
  return true;
}

/* begin_giving is for a release, a signal or a post. Waking a thread takes time, so then leave must follow, as it reports. */
bool begin_giving(const struct lock_call *call) {
  struct waiters *waiters = waiters_for(call->object);
  bool is_awaited = has_any(waiters);
  if (call->kind == RELEASE && !is_awaited && self.locks.held_count == 0) return false;
  if (!step_inside()) return false;
  bool is_noted = is_giving_noted(call, is_awaited);
  if (is_noted && !is_awaited) note_brief_call(call);
  if (!is_noted || !is_awaited) {
    step_outside();
    return false;
  }

  uint64_t time = entry_time();
  pause_code(time);
  note_place(ENTER_CALL, time, VALUES(number_of(call->call)), affordable_place(call->from, time));
  uint64_t position = self.written;
  NOTE(call->kind, HANDLE(call->object), call->detail, 0);
  after_record(call, position);
  set_since(waiters, time);
  return true;
}

static struct waiters *waiters_of(const struct lock_wait *wait) {
  return waiters_for(wait->condition ? wait->condition : wait->call.object);
}

/* Nobody knows yet how long the wait will be, and it may never end. So its entry is written, and may be taken back. */
void begin_lock_wait(struct lock_wait *wait) {
  wait->is_entered = step_inside();
  if (!wait->is_entered) return;
  wait->began = entry_time();
  wait->left_before = self.left_at;
  pause_code(wait->began);
  struct place place = place_of_call(wait->call.from, wait->began);
  wait->first = self.written;
  note_place(ENTER_CALL, wait->began, VALUES(number_of(wait->call.call)), place);
  if (wait->condition) NOTE(RELEASE, HANDLE(wait->call.object), POSIX_LOCK);
  wait->end = self.written;

  struct waiters *waiters = waiters_of(wait);
  if (__atomic_fetch_add(&waiters->count, 1, __ATOMIC_SEQ_CST) == 0) set_since(waiters, wait->began);
  step_outside();
}

/* sum_of_waits returns where the block's short waits are added up, or NULL if this one is to be noted. */
static uint64_t *sum_of_waits(const struct lock_wait *wait, uint64_t ended) {
  const struct lock_state *locks = &self.locks;
  bool is_short = wait->has_succeeded && ended - wait->began < LONG_NANOSECONDS;
  bool is_last_record = self.written == wait->end && buffered_word(wait->first);
  /* The sum delays all that follows its record, so no other call may lie between. */
  bool follows_sum = locks->waited_at != 0 && locks->waited_until == wait->left_before && ended < locks->block_ends;
  return is_short && is_last_record && follows_sum ? buffered_word(locks->waited_at) : NULL;
}

static bool merge_wait(const struct lock_wait *wait, uint64_t ended) {
  uint64_t *sum = sum_of_waits(wait, ended);
  if (!sum) return false;
  bool is_merged = wait->condition ? !find_held(wait->call.object) : merge_call(&wait->call);
  if (!is_merged) return false;
  *sum += ended - wait->began;
  self.written = wait->first;
  self.header->written = wait->first;
  return true;
}

static void note_end_of_wait(const struct lock_wait *wait, uint64_t ended) {
  const struct lock_call *call = &wait->call;
  uint64_t position = self.written;
  note(call->kind, ended, VALUES(HANDLE(call->object), call->detail, 0, 0));
  if (wait->condition) note(AWAITED, ended, VALUES(HANDLE(wait->condition), wait->has_timed_out));
  after_record(call, position);
  self.locks.waited_at = position + WAITED;
}

void end_lock_wait(struct lock_wait *wait) {
  if (!wait->is_entered) return;
  uint64_t ended = now();
  struct waiters *waiters = waiters_of(wait);
  __atomic_sub_fetch(&waiters->count, 1, __ATOMIC_SEQ_CST);
  if (!step_inside()) return;
  if (merge_wait(wait, ended)) {
    set_since(waiters, ended);
    end_pause(ended);
    step_outside();
    return;
  }
  if (wait->has_succeeded) note_end_of_wait(wait, ended);
  leave();
  if (wait->has_succeeded) self.locks.waited_until = self.left_at;
}
