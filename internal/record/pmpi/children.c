/* Child processes: which thread starts each, and who waits for it. A child records itself; see lives.c. */
#include "recorder.h"

#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define UNKNOWN_CHILD 0

/* prepare_spawn returns the time for note_spawn, which must be before the child's first record. */
static uint64_t prepare_spawn(void) {
  if (!self.header || !step_inside()) return 0;
  uint64_t time = now();
  account(time);
  step_outside();
  return time;
}

static void note_spawn(uint64_t time, pid_t child) {
  if (time == 0 || !step_inside()) return;
  note(SPAWN, time, VALUES((uint64_t)child));
  step_outside();
}

CALL(fork);
pid_t fork(void) {
  uint64_t time = prepare_spawn();
  pid_t child = REAL(fork)();
  if (child > 0) note_spawn(time, child);
  return child;
}

#define SPAWNS(name)                                                                                  \
  CALL(name);                                                                                         \
  int name(pid_t *child, const char *path, const posix_spawn_file_actions_t *actions,                 \
           const posix_spawnattr_t *attributes, char *const arguments[], char *const environment[]) { \
    pid_t own;                                                                                        \
    if (!child) child = &own;                                                                         \
    uint64_t time = prepare_spawn();                                                                  \
    HOLD_TIMER_IF(program_blocks_timer_signal()); /* The child inherits the mask. */                  \
    int result = REAL(name)(child, path, actions, attributes, arguments, environment);                \
    if (result == 0) note_spawn(time, *child);                                                        \
    return result;                                                                                    \
  }

SPAWNS(posix_spawn)
SPAWNS(posix_spawnp)

CALL(popen);
FILE *popen(const char *command, const char *mode) {
  note_spawn(prepare_spawn(), UNKNOWN_CHILD);
  return REAL(popen)(command, mode);
}

/* An exec is a call that ends when the next program begins. vfork cannot be caught, since it returns twice, but its child
 * still writes into the parent's buffer when it calls exec. */
static bool begin_exec(const struct call *call, const void *from) {
  if (self.header && is_vfork_child()) {
    note_spawn(now(), getpid());
    return false;
  }
  if (!self.header || !enter(call, from)) return false;
  account_now(now());
  note_code();
  step_outside();
  return true;
}

#define EXECUTES(name, parameters, arguments)                                                                    \
  CALL(name);                                                                                                    \
  int name parameters {                                                                                          \
    UNTIL_RETURN(leave_from_outside) bool is_entered __attribute__((unused)) = begin_exec(&call_##name, CALLER); \
    HOLD_TIMER_IF(program_blocks_timer_signal());                                                                \
    return REAL(name) arguments;                                                                                 \
  }

EXECUTES(execve, (const char *path, char *const arguments[], char *const environment[]), (path, arguments, environment))
EXECUTES(execvpe, (const char *path, char *const arguments[], char *const environment[]), (path, arguments, environment))
EXECUTES(execv, (const char *path, char *const arguments[]), (path, arguments))
EXECUTES(execvp, (const char *path, char *const arguments[]), (path, arguments))

static bool begin_wait(const struct call *call, const void *from) {
  if (!self.header || !step_inside()) return false;
  note_entry(call, pause_code_for_child(now()), from);
  step_outside();
  return true;
}

/* note_reaped passes over a child that has only stopped or gone on. */
static void note_reaped(bool is_entered, pid_t child, int status) {
  if (!is_entered || !(WIFEXITED(status) || WIFSIGNALED(status)) || !step_inside()) return;
  NOTE(REAP, (uint64_t)child, (uint64_t)status);
  step_outside();
}

#define WAITS(name, parameters, arguments)                                               \
  CALL(name);                                                                            \
  pid_t name parameters {                                                                \
    int own;                                                                             \
    if (!status) status = &own;                                                          \
    UNTIL_RETURN(leave_from_outside) bool is_entered = begin_wait(&call_##name, CALLER); \
    pid_t child = REAL(name) arguments;                                                  \
    if (child > 0) note_reaped(is_entered, child, *status);                              \
    return child;                                                                        \
  }

WAITS(wait, (int *status), (status))
WAITS(waitpid, (pid_t which, int *status, int options), (which, status, options))
WAITS(wait3, (int *status, int options, struct rusage *usage), (status, options, usage))
WAITS(wait4, (pid_t which, int *status, int options, struct rusage *usage), (which, status, options, usage))

CALL(waitid);
int waitid(idtype_t kind, id_t which, siginfo_t *cause, int options) {
  UNTIL_RETURN(leave_from_outside) bool is_entered = begin_wait(&call_waitid, CALLER);
  int result = REAL(waitid)(kind, which, cause, options);
  if (result != 0 || !cause || cause->si_pid == 0) return result;
  if (cause->si_code == CLD_EXITED) note_reaped(is_entered, cause->si_pid, W_EXITCODE(cause->si_status, 0));
  if (cause->si_code == CLD_KILLED || cause->si_code == CLD_DUMPED) note_reaped(is_entered, cause->si_pid, cause->si_status);
  return result;
}

CALL(system);
int system(const char *command) {
  note_spawn(prepare_spawn(), UNKNOWN_CHILD);
  UNTIL_RETURN(leave_from_outside) bool is_entered = begin_wait(&call_system, CALLER);
  int status = REAL(system)(command);
  if (command && status != -1) note_reaped(is_entered, UNKNOWN_CHILD, status);
  return status;
}

CALL(pclose);
int pclose(FILE *pipe) {
  UNTIL_RETURN(leave_from_outside) bool is_entered = begin_wait(&call_pclose, CALLER);
  int status = REAL(pclose)(pipe);
  if (status != -1) note_reaped(is_entered, UNKNOWN_CHILD, status);
  return status;
}
