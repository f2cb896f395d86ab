/* The hooks that -finstrument-functions calls around each function. */
#include "recorder.h"

void __cyg_profile_func_enter(void *function, void *from) {
  (void)from;
  if (!step_inside()) return;
  if (wants_hooks) {
    uint64_t time = now();
    account(time);
    self.depth++;
    note(ENTER_FUNCTION, time, VALUES(HANDLE(function)));
  }
  step_outside();
}

void __cyg_profile_func_exit(void *function, void *from) {
  (void)from;
  if (self.depth == 0 || !step_inside()) return;
  uint64_t time = now();
  account(time);
  note(LEAVE_FUNCTION, time, VALUES(HANDLE(function)));
  self.depth--;
  /* MPI_Init took the program for one with hooks throughout, but this function's caller has none. */
  if (self.depth == 0 && is_in_world && wants_samples && self.header == process && !self.is_sampled) {
    process->is_sampled = true;
    start_sampling();
  }
  step_outside();
}
