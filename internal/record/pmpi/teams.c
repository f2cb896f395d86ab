/* OpenMP's teams and waits, whichever runtime reports them: gomp.c or ompt.c.
 *
 * A thread is inside the recorder whenever it is in the runtime, also between two teams. So the locks and threads that the
 * runtime uses for itself are not noted, and a runtime that has both interfaces is recorded only once. */
#include "recorder.h"

static uint64_t address_if_wanted(const void *function) { return wants_hooks || wants_samples ? HANDLE(function) : 0; }

/* fork_team returns the team's name, or 0 if it is not recorded. If it is, join_team must follow. */
uint64_t fork_team(unsigned threads, const void *function, const void *from) {
  if (!self.header || !step_inside()) return 0;
  uint64_t team = (uint64_t)self.number << 16 | (self.teams + 1);
  uint64_t time = now();
  pause_code(time);
  note_place(FORK, time, VALUES(threads, team, address_if_wanted(function)), place_of_call(from, time));
  return team;
}

/* No worker learns in time that its last wait is over, so the master says so for all. */
void join_team(uint64_t team) {
  self.is_inside = true;
  self.waits_in_team = false;
  uint64_t time = now();
  note(TEAM_DONE, time, VALUES(team));
  note(JOIN, time, 0, NULL);
  resume_code(time);
  step_outside();
}

void begin_member(uint64_t team, unsigned number) {
  self.teams++;
  self.waits_in_team = false;
  self.is_inside = false;
  if (!step_inside()) return;
  uint64_t time = now();
  note(TEAM_BEGIN, time, VALUES(team, number));
  resume_code(time);
  step_outside();
}

void end_member(void) {
  self.teams--;
  if (step_inside()) pause_code(now());
}

/* begin_team_wait is for a barrier or any other wait in which the runtime may run tasks. It reports whether that is recorded. */
bool begin_team_wait(const struct call *call, const void *from) {
  if (self.teams == 0 || !enter(call, from)) return false;
  self.waits_in_team = true;
  return true;
}

void end_team_wait(const bool *has_begun) {
  if (!*has_begun || !self.waits_in_team) return;
  self.tasks.is_in_runtime = false;
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  self.waits_in_team = false;
  leave();
}

/* What is not recorded keeps its thread in a prediction. Each thread's first such loop is noted, so that the advice can say so. */
void note_first(bool *was_noted, const struct call *call, const void *from) {
  if (self.teams == 0 || *was_noted || !enter(call, from)) return;
  *was_noted = true;
  leave();
}
