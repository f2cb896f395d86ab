/* OpenMP's critical sections and locks are noted as mutexes are, and so quick turns at them are merged. */
#include "team_locks.h"

#include "locks.h"

#define IS_WATCHED (self.teams > 0 && !self.is_inside)

typedef int runtime_function(word, word, word, word);

static int perform(struct call *function, const struct team_lock_call *call) {
  runtime_function *real = (runtime_function *)required_definition(function, call->runtime);
  return real(call->arguments[0], call->arguments[1], call->arguments[2], call->arguments[3]);
}

/* perform_inside keeps what the runtime does for the call off the record, such as its futexes and its word to a tool. */
static int perform_inside(struct call *function, const struct team_lock_call *call) {
  bool is_inside = step_inside();
  int result = perform(function, call);
  if (is_inside) step_outside();
  return result;
}

static struct lock_call as_noted(const struct team_lock_call *call, enum kind kind) {
  return (struct lock_call){call->call, call->from, call->lock, kind, OPENMP_LOCK};
}

static void note_free_lock(const struct team_lock_call *call) {
  struct lock_call taking = as_noted(call, ACQUIRE);
  note_taking(&taking);
}

static void wait_for_lock(const struct team_lock_call *call) {
  UNTIL_RETURN(end_lock_wait) struct lock_wait wait = {.call = as_noted(call, ACQUIRE), .has_succeeded = true};
  begin_lock_wait(&wait);
  perform_inside(call->call, call);
}

static void release(const struct team_lock_call *call) {
  struct lock_call giving = as_noted(call, RELEASE);
  UNTIL_RETURN(leave_scope) bool is_entered = begin_giving(&giving);
  perform_inside(call->call, call);
}

/* A critical section cannot be tried, so the threads that are in it or on their way are counted, by the hash of its name. */
#define CRITICAL_BITS 6
static struct {
  unsigned count;
} __attribute__((aligned(64))) takers[1 << CRITICAL_BITS];

static unsigned *takers_of(const void *lock) { return &takers[HANDLE(lock) * GOLDEN_RATIO >> (64 - CRITICAL_BITS)].count; }

void enter_critical(const struct team_lock_call *call) {
  if (!IS_WATCHED) {
    perform(call->call, call);
    return;
  }
  required_definition(call->call, call->runtime); /* The first search is slow, and another thread might pass this one. */
  if (__atomic_fetch_add(takers_of(call->lock), 1, __ATOMIC_RELAXED) > 0) {
    wait_for_lock(call);
    return;
  }
  perform_inside(call->call, call);
  note_free_lock(call);
}

void leave_critical(const struct team_lock_call *call) {
  bool is_watched = IS_WATCHED;
  unset_lock(call);
  if (is_watched) __atomic_fetch_sub(takers_of(call->lock), 1, __ATOMIC_RELAXED);
}

/* set_lock tries first, as the wrapper of a mutex does. */
void set_lock(const struct team_lock_call *call, struct call *test) {
  if (!IS_WATCHED) {
    perform(call->call, call);
  } else if (!has_thread_sanitizer && perform_inside(test, call)) {
    note_free_lock(call);
  } else {
    wait_for_lock(call);
  }
}

int test_lock(const struct team_lock_call *call) {
  if (!IS_WATCHED) return perform(call->call, call);
  int result = perform_inside(call->call, call);
  if (result) note_free_lock(call);
  return result;
}

void unset_lock(const struct team_lock_call *call) {
  if (IS_WATCHED) {
    release(call);
  } else {
    perform(call->call, call);
  }
}
