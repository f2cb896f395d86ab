/* What threads.c and locks.c share. */
#ifndef PATHTUNE_THREADS_H
#define PATHTUNE_THREADS_H

#include "recorder.h"

#include <pthread.h>

extern uint64_t created_threads __attribute__((visibility("hidden")));

#define HAS_THREADS (self.header && __atomic_load_n(&created_threads, __ATOMIC_RELAXED) > 0)

/* BEGIN_WAIT leaves the thread outside the recorder while it waits, and NOTE_IN_WAIT writes a record from there. */
#define BEGIN_WAIT(is_recorded)                                     \
  UNTIL_RETURN(leave_from_outside) bool is_entered = (is_recorded); \
  if (is_entered) step_outside()
#define NOTE_IN_WAIT(...)            \
  if (is_entered && step_inside()) { \
    NOTE(__VA_ARGS__);               \
    step_outside();                  \
  }

#endif
