/* The entry to and the exit from a call that is caught. */
#include "recorder.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A spin would fill the disk. So failed polls from one place with little between them are noted as one call of their total
 * length, which is then followed by all that was between them. */
#define SPIN_GAP_NANOSECONDS 2000
#define SPIN_NANOSECONDS 1000000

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
  if (strncmp(name, "pthread_cond_", 13) == 0) real = dlvsym(RTLD_NEXT, name, "GLIBC_2.3.2"); /* dlsym may find an older one */
  if (!real) real = dlsym(RTLD_NEXT, name);
  if (!real) {
    fprintf(stderr, "pathtune: the program calls %s, which no library has\n", call->name);
    abort();
  }
  __atomic_store_n(&call->real, real, __ATOMIC_RELAXED);
  errno = kept;
  return real;
}

static void note_entry(struct call *call, uint64_t time, const void *from) {
  account(time, true);
  note_place(ENTER_CALL, time, (uint64_t[]){(uint64_t)(call - __start_pathtune_calls)}, from);
}

/* enter reports whether the call is recorded. If so, leave must follow. */
bool enter(struct call *call, const void *from) {
  if (!step_inside()) return false;
  note_entry(call, now(), from);
  return true;
}

/* enter_briefly takes no lock and no memory, for a call that an allocator or the loader may be making. */
bool enter_briefly(struct call *call, const void *from) {
  if (!self.header || !step_inside()) return false;
  NOTE(ENTER_CALL, (uint64_t)(call - __start_pathtune_calls), HANDLE(from));
  return true;
}

void leave(void) {
  uint64_t time = now();
  note(LEAVE_CALL, time, 0, NULL);
  account(time, false);
  step_outside();
}

void leave_scope(const bool *is_entered) {
  if (!*is_entered) return;
  int kept = errno;
  leave();
  errno = kept;
}

void leave_from_outside(const bool *is_entered) {
  int kept = errno;
  if (*is_entered && step_inside()) {
    if (self.is_sampled) note_blocking(now(), false);
    leave();
  }
  errno = kept;
}

struct poll begin_poll(struct call *call, const void *from) {
  struct poll poll = {.call = call, .from = from, .is_recorded = step_inside()};
  if (!poll.is_recorded) return poll;
  poll.began = now();
  poll.is_entered = self.failed_poll != from || self.poll_written != self.written || !latest_word() ||
                    poll.began - self.poll_ended > SPIN_GAP_NANOSECONDS || poll.began - self.polls_began > SPIN_NANOSECONDS;
  if (poll.is_entered) note_entry(call, self.polls_began = poll.began, from);
  return poll;
}

void succeed(struct poll *poll) {
  if (!poll->is_entered) note_entry(poll->call, poll->began, poll->from);
  poll->is_entered = poll->has_succeeded = true;
}

void end_poll(struct poll *poll) {
  if (!poll->is_recorded) return;
  self.failed_poll = poll->has_succeeded ? NULL : poll->from;
  self.poll_ended = now();
  if (poll->is_entered) {
    self.poll_written = self.written + 2;
    leave();
    return;
  }
  *latest_word() += self.poll_ended - poll->began; /* the time of the exit before */
  step_outside();
}
