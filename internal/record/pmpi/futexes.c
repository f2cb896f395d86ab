/* Futexes, as far as they go through libc's syscall(): C++'s futures, latches, barriers and atomic waits, oneTBB, and Rust. */
#include "threads.h"

#include <linux/futex.h>
#include <sys/syscall.h>

typedef long system_call(long number, word, word, word, word, word, word);

CALL(syscall);
NAMED_CALL(futex_wait, "futex wait");
NAMED_CALL(futex_wake, "futex wake");
NAMED_CALL(futex_wake_all, "futex wake all");

static system_call *real_syscall(void) { return (system_call *)required_definition(&call_syscall, NULL); }

/* request has the arguments of a futex call, and where it was made. */
struct request {
  word address, operation, value, timeout, other_address, mask;
  const void *from;
};

static long perform(const struct request *r) {
  return real_syscall()(SYS_futex, r->address, r->operation, r->value, r->timeout, r->other_address, r->mask);
}

/* A wait that times out, is interrupted, or finds the value changed has no waker. */
static long wait_on(const struct request *request) {
  BEGIN_WAIT(enter(&call_futex_wait, request->from));
  HOLD_TIMER_IF(could_be_interrupted());
  long result = perform(request);
  if (result == 0) NOTE_IN_WAIT(WOKEN, request->address)
  return result;
}

/* Most wakes find nobody, and are not noted. Only the result tells, but the record must have a time before the woken thread's. */
static long wake(const struct request *request) {
  if (!step_inside()) return perform(request);
  uint64_t time = entry_time();
  long woken = perform(request);
  if (woken <= 0) {
    step_outside();
    return woken;
  }
  pause_code(time);
  note_entry((int)request->value > 1 ? &call_futex_wake_all : &call_futex_wake, time, request->from);
  note(WAKE, time, VALUES(request->address));
  leave();
  return woken;
}

static bool is_wait(word operation) {
  int command = (int)operation & FUTEX_CMD_MASK;
  return command == FUTEX_WAIT || command == FUTEX_WAIT_BITSET;
}

static bool is_wake(word operation) {
  int command = (int)operation & FUTEX_CMD_MASK;
  return command == FUTEX_WAKE || command == FUTEX_WAKE_BITSET;
}

/* This stands apart, so that any other system call is a jump that leaves no frame: one such as clone returns on another stack. */
__attribute__((noinline)) static long use_futex(const void *from, word address, word operation, word value, word timeout,
                                                word other_address, word mask) {
  struct request request = {address, operation, value, timeout, other_address, mask, from};
  return is_wait(operation) ? wait_on(&request) : wake(&request);
}

/* As libc's does, this hands on six arguments however many there are. A futex within another call, as in an OpenMP barrier,
 * is part of that call. */
system_call any_syscall __asm__("syscall");
long any_syscall(long number, word a, word b, word c, word d, word e, word f) {
  bool is_noted = number == SYS_futex && (is_wait(b) || is_wake(b)) && HAS_THREADS && !self.paused_at;
  if (is_noted) return use_futex(CALLER, a, b, c, d, e, f);
  return real_syscall()(number, a, b, c, d, e, f);
}
