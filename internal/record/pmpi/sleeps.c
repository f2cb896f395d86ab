/* Sleeps. Samples of CPU time cannot see them, so they are timed as calls. Under hooks they are simply their function's. */
#include "recorder.h"

#include <unistd.h>

enum sleep { UNNOTED, IN_HOOKED_FUNCTION, AS_CALL };

static enum sleep begin_sleep(const struct call *call, const void *from) {
  if (self.is_sampled && self.depth == 0 && enter(call, from)) {
    step_outside();
    return AS_CALL;
  }
  if (!self.header || !step_inside()) return UNNOTED;
  pause_code(now());
  step_outside();
  return IN_HOOKED_FUNCTION;
}

static void end_sleep(const enum sleep *sleep) {
  if (*sleep == UNNOTED || !step_inside()) return;
  if (*sleep == AS_CALL) {
    leave();
    return;
  }
  resume_code(now());
  step_outside();
}

#define SLEEP(type, name, parameters, arguments)                                                         \
  CALL(name);                                                                                            \
  type name parameters {                                                                                 \
    UNTIL_RETURN(end_sleep) enum sleep kind __attribute__((unused)) = begin_sleep(&call_##name, CALLER); \
    HOLD_TIMER_IF(could_be_interrupted());                                                               \
    return REAL(name) arguments;                                                                         \
  }

SLEEP(unsigned, sleep, (unsigned seconds), (seconds))
SLEEP(int, usleep, (useconds_t microseconds), (microseconds))
SLEEP(int, nanosleep, (const struct timespec *time, struct timespec *left), (time, left))
SLEEP(int, clock_nanosleep, (clockid_t clock, int flags, const struct timespec *time, struct timespec *left),
      (clock, flags, time, left))
