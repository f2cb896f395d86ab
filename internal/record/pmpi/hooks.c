/* The hooks that -finstrument-functions calls around each function. */
#include "recorder.h"

static void note_function_entry(const void *function) {
  if (!step_inside()) return;
  if (wants_hooks) {
    uint64_t time = now();
    account(time);
    self.depth++;
    note(ENTER_FUNCTION, time, VALUES(HANDLE(function)));
  }
  step_outside();
}

static void note_function_exit(const void *function) {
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

/* The next definitions are libc's, which do nothing, or those of a tool that the program is linked to. */
CALL(__cyg_profile_func_enter);
void __cyg_profile_func_enter(void *function, void *from) {
  REAL(__cyg_profile_func_enter)(function, from);
  note_function_entry(function);
}

CALL(__cyg_profile_func_exit);
void __cyg_profile_func_exit(void *function, void *from) {
  note_function_exit(function);
  REAL(__cyg_profile_func_exit)(function, from);
}
