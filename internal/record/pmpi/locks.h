/* What the wrappers in locks.c need in order to note a call, or to merge it. An object is a lock, a condition or a semaphore. */
#ifndef PATHTUNE_LOCKS_H
#define PATHTUNE_LOCKS_H

#include "threads.h"

#pragma GCC visibility push(hidden)

/* lock_call is a call, and the record that it leaves if it succeeds. */
struct lock_call {
  const struct call *call;
  const void *from;
  const void *object;
  enum kind kind;
  uint64_t detail; /* the record's second value */
};

/* lock_wait is a call that may have to wait. */
struct lock_wait {
  struct lock_call call;
  const void *condition; /* NULL unless it waits for one, and the call's object is then the mutex */
  bool is_entered, has_succeeded, has_timed_out;
  uint64_t began;
  uint64_t first, end; /* the positions of the records of its entry */
  uint64_t left_before;
};

/* lock_calls.c */
void note_taking(const struct lock_call *call);
bool begin_giving(const struct lock_call *call);
void begin_lock_wait(struct lock_wait *wait);
void end_lock_wait(struct lock_wait *wait);

/* lock_blocks.c */

/* A wait or a pause of this length always shows in the record. Noting a call takes about a thousandth of it. */
#define LONG_NANOSECONDS 200000

/* lock_site has a thread's calls from one place for one object. */
struct lock_site {
  const void *object, *from;
  uint64_t seen;      /* when the latest was made */
  uint64_t count_at;  /* the position of the count in the record of the latest that was noted, or 0 */
  uint32_t block;     /* in which that was */
  uint32_t allowance; /* how many more may be noted in quick succession */
};

bool merge_call(const struct lock_call *call);
void note_unmerged(const struct lock_call *call, uint64_t count_at);
void credit_section(const struct held_lock *held);
struct place affordable_place(const void *from, uint64_t time);

#pragma GCC visibility pop

#endif
