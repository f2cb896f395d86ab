/* Quiet calls: those that usually have nothing to note but their time, as a poll that fails. See bursts.c. */
#ifndef PATHTUNE_BURSTS_H
#define PATHTUNE_BURSTS_H

#include "recorder.h"

#pragma GCC visibility push(hidden)

/* invocation is a call that is being recorded. */
struct invocation {
  const struct call *call; /* as the record names it */
  const struct call *name; /* as the program did */
  void *real;
  const void *from;
  bool is_untimed;
};

/* site is a place from which quiet calls are made. */
struct site {
  const void *from;
  const struct call *name;
  void *real;      /* NULL unless its latest timed call was brief */
  uint64_t record; /* the position of its latest, plus 1 */
};

#define SITE_BITS 7
#define SITE_PROBES 4

struct quiet_call {
  const struct invocation *invocation;
  uint64_t began;
  uint64_t ended; /* 0 unless the wrapper has read the clock for that */
  bool is_recorded, is_entered;
  bool may_lie_apart; /* from the call before, and still share its burst */
};

void begin_timed_call(struct quiet_call *quiet);
void end_timed_call(struct quiet_call *quiet);
void enter_after_all(struct quiet_call *quiet);

#pragma GCC visibility pop

/* What follows is inline, since a program may pass through it every few nanoseconds. */
#define INLINE static inline __attribute__((always_inline))

INLINE struct site *sites_for(const void *from) {
  return &self.burst.sites[HANDLE(from) * GOLDEN_RATIO >> (64 - SITE_BITS)];
}

/* untimed_target returns the function to call if this call is to go untimed, and else NULL. */
INLINE void *untimed_target(const struct call *name, const void *from) {
  if (self.burst.untimed_left == 0 || self.is_inside) return NULL;
  const struct site *site = sites_for(from);
  for (int i = 0; i < SITE_PROBES; i++) {
    if (site[i].from == from && site[i].name == name) return site[i].real;
  }
  return NULL;
}

INLINE void begin_quiet_call(struct quiet_call *quiet, const struct invocation *invocation) {
  quiet->invocation = invocation;
  quiet->is_entered = false;
  quiet->may_lie_apart = false;
  quiet->ended = 0;
  if (invocation->is_untimed) {
    quiet->is_recorded = true;
    self.is_inside = true;
    self.burst.is_in_untimed_call = true;
    self.burst.untimed_left--;
  } else {
    begin_timed_call(quiet);
  }
}

INLINE void end_quiet_call(struct quiet_call *quiet) {
  if (quiet->is_entered) {
    leave();
  } else if (quiet->invocation->is_untimed) {
    self.burst.is_in_untimed_call = false;
    self.is_inside = false;
  } else if (quiet->is_recorded) {
    end_timed_call(quiet);
  }
}

/* QUIET_CALL defines `quiet`, for a call that lasts until the function returns. */
#define QUIET_CALL(invocation)                          \
  UNTIL_RETURN(end_quiet_call) struct quiet_call quiet; \
  begin_quiet_call(&quiet, invocation)

#endif
