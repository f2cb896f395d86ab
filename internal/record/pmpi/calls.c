/* The entry to and the exit from a call that is caught. */
#include "recorder.h"

extern const char __start_pathtune_names[] __attribute__((visibility("hidden")));

uint64_t number_of(const struct call *call) { return (uint64_t)(call->name - __start_pathtune_names); }

/* margin is the recorder's own time between the end of one call and the start of the next. It counts for the calls,
 * or a loop that does nothing but call MPI would seem worth tuning. */
static uint64_t margin;

uint64_t entry_time(void) {
  uint64_t time = now() - margin;
  if (self.burst.window > 0) close_window(time + margin);
  return time > self.left_at ? time : self.left_at;
}

/* That time is one reading of the clock and the way through two wrappers, which together take about three readings. */
void measure_margin(void) {
  enum { TRIES = 8, READINGS = 32, READINGS_IN_MARGIN = 3 };
  uint64_t least = UINT64_MAX;
  for (int try = 0; try < TRIES; try++) {
    uint64_t began = now();
    for (int i = 1; i < READINGS; i++) now();
    uint64_t each = (now() - began) / READINGS;
    if (each < least) least = each;
  }
  margin = READINGS_IN_MARGIN * least;
}

void note_entry(const struct call *call, uint64_t time, const void *from) {
  note_place(ENTER_CALL, time, VALUES(number_of(call)), place_of_call(from, time));
}

/* enter reports whether the call is recorded. If so, leave must follow. */
bool enter(const struct call *call, const void *from) {
  if (!step_inside()) return false;
  uint64_t time = entry_time();
  pause_code(time);
  note_entry(call, time, from);
  return true;
}

void leave(void) {
  self.left_at = now();
  note(LEAVE_CALL, self.left_at, 0, NULL);
  resume_code(self.left_at);
  step_outside();
}

void leave_scope(const bool *is_entered) {
  if (*is_entered) leave();
}

/* A thread waits outside the recorder where a signal handler may jump out of the wait, never to come back. */
void leave_from_outside(const bool *is_entered) {
  if (*is_entered && step_inside()) leave();
}
