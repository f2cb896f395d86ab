/* OpenMP's critical sections and locks, whichever runtime has them. See team_locks.c. */
#ifndef PATHTUNE_TEAM_LOCKS_H
#define PATHTUNE_TEAM_LOCKS_H

#include "recorder.h"

#pragma GCC visibility push(hidden)

/* team_lock_call is a call into the runtime. */
struct team_lock_call {
  struct call *call;
  const void *from;
  const void *runtime; /* an address from which that is found */
  const void *lock;
  word arguments[4];
};

void enter_critical(const struct team_lock_call *call);
void leave_critical(const struct team_lock_call *call);
void set_lock(const struct team_lock_call *call, struct call *test);
int test_lock(const struct team_lock_call *call);
void unset_lock(const struct team_lock_call *call);

#pragma GCC visibility pop

#endif
