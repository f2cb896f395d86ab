/* What a program may do that the recorder has to know of, in order to keep out of its way. */
#include "recorder.h"

#include <errno.h>
#include <stdarg.h>
#include <sys/prctl.h>

/* AddressSanitizer refuses to start after a preloaded library, unless it is told so. It asks before libc can be called. */
const char *__asan_default_options(void) { return "verify_asan_link_order=0"; }

CALL(__tsan_init);
bool has_thread_sanitizer;

void find_sanitizer(void) {
  has_thread_sanitizer = symbol_in_program("__tsan_init") || next_definition(&call___tsan_init, NULL).address;
}

/* A jump out of a signal handler or an error handler skips the end of whatever was under way. */
static void prepare_jump(void) {
  if (!self.header || (!self.is_inside && !self.paused_at) || !owns_spool()) return;
  self.is_inside = true;
  self.burst.is_in_untimed_call = false;
  self.waits_in_team = false;
  drop_unfinished_record();
  leave();
}

/* They get other names in C, since their declarations differ from one libc to the next. */
#define JUMP_AS(name)                                       \
  void catch_##name(void *place, int value) __asm__(#name); \
  NAMED_CALL(catch_##name, #name);                          \
  void catch_##name(void *place, int value) {               \
    prepare_jump();                                         \
    REAL(catch_##name)(place, value);                       \
  }

JUMP_AS(longjmp)
JUMP_AS(_longjmp)
JUMP_AS(siglongjmp)
JUMP_AS(__longjmp_chk)

/* Under a filter of system calls, the recorder's own could kill the program. So it stops for good, in all threads. */
static void prepare_filter(void) {
  if (!self.header || is_vfork_child() || !step_inside()) return;
  note_code();
  stop_sampling();
  process->fault = EPERM;
  disown_spool();
  step_outside();
}

CALL(prctl);
int prctl(int option, ...) {
  va_list rest;
  va_start(rest, option);
  word arguments[4];
  for (size_t i = 0; i < COUNT_OF(arguments); i++) arguments[i] = va_arg(rest, word);
  va_end(rest);
  if (option == PR_SET_SECCOMP) prepare_filter();
  return REAL(prctl)(option, arguments[0], arguments[1], arguments[2], arguments[3]);
}

CALL(seccomp_load);
int seccomp_load(void *filter) {
  __typeof__(&seccomp_load) real = REAL_FOR(seccomp_load, CALLER);
  prepare_filter();
  return real(filter);
}
