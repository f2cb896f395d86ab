/* The entry to and the exit from a call that is caught. */
#include "recorder.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Failed polls from one place with less than this between them are one call. A spin would otherwise fill the disk. */
#define SPIN_NANOSECONDS 500

extern struct call __start_pathtune_calls[] __attribute__((visibility("hidden"))), __stop_pathtune_calls[] __attribute__((visibility("hidden")));

void note_call_names(int file) {
  for (struct call *call = __start_pathtune_calls; call < __stop_pathtune_calls; call++) dprintf(file, "call %s%c", call->name, 0);
}

void *real_of(struct call *call) {
  void *real = __atomic_load_n(&call->real, __ATOMIC_RELAXED);
  if (real) return real;
  char name[64];
  int kept = errno;
  snprintf(name, sizeof name, "%s%s", strncmp(call->name, "MPI_", 4) == 0 ? "P" : "", call->name);
  if (!(real = dlsym(RTLD_NEXT, name))) {
    fprintf(stderr, "pathtune: the program calls %s, which no library has\n", call->name);
    abort();
  }
  __atomic_store_n(&call->real, real, __ATOMIC_RELAXED);
  errno = kept;
  return real;
}

/* enter reports whether the call is recorded. If so, leave or leave_poll must follow. */
bool enter(struct call *call, const void *from) {
  if (!step_inside()) return false;
  uint64_t time = now(), number = (uint64_t)(call - __start_pathtune_calls);
  if (self.failed_poll == from && self.poll_written == self.written && time - self.poll_ended < SPIN_NANOSECONDS && retract(2)) return true;
  account(time, true);
  note_place(ENTER_CALL, time, &number, from);
  return true;
}

void leave(void) { leave_poll(true, NULL); }

void leave_poll(bool has_succeeded, const void *from) {
  uint64_t time = now(), expected = self.written + 2;
  note(LEAVE_CALL, time, 0, NULL);
  account(time, false);
  self.failed_poll = has_succeeded ? NULL : from;
  self.poll_ended = time;
  self.poll_written = expected;
  step_outside();
}
