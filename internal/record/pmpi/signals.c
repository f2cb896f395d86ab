/* Hides the timer's signal from the program.
 *
 * It is one that few programs use. By default it is ignored, so it cannot kill one that resets it behind libc's back.
 * But many set or block all signals at once. So what the program sets for this one is kept here and reported back to it, while
 * the kernel keeps our handler and an open mask. If anyone else sends the signal, it is treated as the program has asked.
 * None of this happens until some thread needs the timer. */
#include "recorder.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/select.h>
#include <sys/syscall.h>
#include <sys/utsname.h>
#include <ucontext.h>
#include <unistd.h>

#define TIMER_SIGNAL SIGURG
#define TIMER_BIT ((uint64_t)1 << (TIMER_SIGNAL - 1))

CALL(sigaction);
CALL(pthread_sigmask);

static bool is_claimed;
static bool interrupts_waits;
static bool avoids_alternate_stacks;
static struct sigaction programs_action;
/* Go's runtime interrupts its own threads with this signal, and would wait for ever for one that has merged with the timer's.
 * It takes any number of needless ones, so it gets the timer's too. */
static bool is_shared_with_go;

static bool is_ours(const siginfo_t *cause) {
  return cause->si_signo == TIMER_SIGNAL && cause->si_code == SI_TIMER && cause->si_value.sival_ptr == &self;
}

static void change_own_mask(int how, sigset_t *before) {
  sigset_t one;
  sigemptyset(&one);
  sigaddset(&one, TIMER_SIGNAL);
  REAL(pthread_sigmask)(how, &one, before);
}

/* give_up_timer is the end of this thread's samples. Its mask must then be made what the program believes it to be. */
static void give_up_timer(void) {
  if (self.has_timer) timer_delete(self.timer);
  self.has_lost_timer = self.has_lost_timer || self.has_timer;
  self.has_timer = false;
  self.blocks_timer_signal = false;
}

/* keep_pending blocks the signal in earnest and sends it again. */
static void keep_pending(siginfo_t *cause, ucontext_t *context) {
  give_up_timer();
  sigaddset(&context->uc_sigmask, TIMER_SIGNAL);
  if (cause->si_code == SI_TKILL) {
    raise(TIMER_SIGNAL);
  } else if (syscall(SYS_rt_sigqueueinfo, getpid(), TIMER_SIGNAL, cause) != 0) {
    kill(getpid(), TIMER_SIGNAL);
  }
}

static bool has_handler(const struct sigaction *action) { return action->sa_handler != SIG_IGN && action->sa_handler != SIG_DFL; }

static void run_programs_action(siginfo_t *cause, ucontext_t *context) {
  struct sigaction action = programs_action;
  if (!has_handler(&action)) return;
  if (action.sa_flags & SA_RESETHAND) programs_action.sa_handler = SIG_DFL;
  sigset_t mask;
  sigorset(&mask, &context->uc_sigmask, &action.sa_mask);
  if (!(action.sa_flags & SA_NODEFER)) sigaddset(&mask, TIMER_SIGNAL);
  REAL(pthread_sigmask)(SIG_SETMASK, &mask, NULL);
  if (action.sa_flags & SA_SIGINFO) {
    action.sa_sigaction(TIMER_SIGNAL, cause, context);
  } else {
    action.sa_handler(TIMER_SIGNAL);
  }
}

/* first_signals returns those of a mask that the kernel knows. */
static uint64_t first_signals(const sigset_t *mask) {
  uint64_t signals;
  memcpy(&signals, mask, sizeof signals);
  return signals;
}

/* A jump, a change of context or a raw system call sets a mask unseen. If that has opened the signals that were blocked
 * together with the timer's, it is taken to have opened that too. The mask is the kernel's. */
static bool still_blocks(const sigset_t *mask) {
  bool was_opened = self.blocked_with_timer_signal && !(first_signals(mask) & self.blocked_with_timer_signal);
  return self.blocks_timer_signal && !was_opened;
}

bool program_blocks_timer_signal(void) {
  sigset_t mask;
  return self.blocks_timer_signal && REAL(pthread_sigmask)(SIG_BLOCK, NULL, &mask) == 0 && still_blocks(&mask);
}

static void handle(int number, siginfo_t *cause, void *given) {
  (void)number;
  ucontext_t *context = given;
  self.blocks_timer_signal = still_blocks(&context->uc_sigmask);
  if (is_ours(cause)) {
    SHIELD;
    take_sample(context);
  } else if (self.blocks_timer_signal) {
    SHIELD;
    keep_pending(cause, context);
    return;
  }
  if (!is_ours(cause) || (is_shared_with_go && !self.blocks_timer_signal)) run_programs_action(cause, context);
}

/* Since 5.16, Linux sends a CPU timer's signal only on the way back to the program, on x86 and Arm alike.
 * Before that it could come within a system call, just before that began to wait. */
static bool is_kernel_old(void) {
  struct utsname system;
  if (uname(&system) != 0) return true;
  char *rest;
  long major = strtol(system.release, &rest, 10);
  return major < 5 || (major == 5 && strtol(rest + 1, NULL, 10) < 16);
}

/* A program's own use of the signal may be to cut a system call short. That is granted where the timer's never does so. */
static bool set_own_action(void) {
  bool restarts = interrupts_waits || !has_handler(&programs_action) || programs_action.sa_flags & SA_RESTART;
  int stack_flag = avoids_alternate_stacks ? programs_action.sa_flags & SA_ONSTACK : SA_ONSTACK;
  struct sigaction action = {.sa_sigaction = handle, .sa_flags = SA_SIGINFO | stack_flag | (restarts ? SA_RESTART : 0)};
  sigfillset(&action.sa_mask);
  return REAL(sigaction)(TIMER_SIGNAL, &action, NULL) == 0;
}

/* avoid_alternate_stacks lets the signal come on the stack that is running. The kernel can do so only for all threads. */
void avoid_alternate_stacks(void) {
  avoids_alternate_stacks = true;
  set_own_action();
}

CALL(_cgo_topofstack);
static bool is_gos(const struct sigaction *action) {
  if (!has_handler(action) || !(action->sa_flags & SA_ONSTACK)) return false;
  return symbol_in_program("_cgo_topofstack") || next_definition(&call__cgo_topofstack, action->sa_handler).address;
}

static void install_handler(void) {
  interrupts_waits = is_kernel_old();
  __atomic_store_n(&is_claimed, REAL(sigaction)(TIMER_SIGNAL, NULL, &programs_action) == 0 && set_own_action(), __ATOMIC_RELEASE);
  is_shared_with_go = is_gos(&programs_action);
}

/* claim_timer_signal makes the signal reach this thread, and returns its number, or 0 if it cannot be had. */
int claim_timer_signal(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, install_handler);
  sigset_t mask;
  if (!is_claimed || (sigpending(&mask) == 0 && sigismember(&mask, TIMER_SIGNAL))) return 0;
  REAL(pthread_sigmask)(SIG_BLOCK, NULL, &mask);
  self.blocks_timer_signal = still_blocks(&mask) || sigismember(&mask, TIMER_SIGNAL);
  self.blocked_with_timer_signal = first_signals(&mask) & ~TIMER_BIT;
  change_own_mask(SIG_UNBLOCK, NULL);
  return TIMER_SIGNAL;
}

static bool is_hidden(int number) { return __atomic_load_n(&is_claimed, __ATOMIC_ACQUIRE) && number == TIMER_SIGNAL; }

/* An alternate stack of the program's may have room for only one handler. So the timer waits for any that runs there. */
static int set_other_action(int number, const struct sigaction *action, struct sigaction *before) {
  static bool is_mask_widened[NSIG];
  if (number <= 0 || number >= NSIG || !__atomic_load_n(&is_claimed, __ATOMIC_ACQUIRE)) return REAL(sigaction)(number, action, before);
  bool widens = action && action->sa_flags & SA_ONSTACK && !sigismember(&action->sa_mask, TIMER_SIGNAL);
  struct sigaction widened;
  if (widens) {
    widened = *action;
    sigaddset(&widened.sa_mask, TIMER_SIGNAL);
  }
  if (REAL(sigaction)(number, widens ? &widened : action, before) != 0) return -1;
  if (before && is_mask_widened[number]) sigdelset(&before->sa_mask, TIMER_SIGNAL);
  if (action && !is_vfork_child()) is_mask_widened[number] = widens;
  return 0;
}

int sigaction(int number, const struct sigaction *action, struct sigaction *before) {
  if (!is_hidden(number)) return set_other_action(number, action, before);
  struct sigaction kept = programs_action;
  if (action && !is_vfork_child()) {
    is_shared_with_go = is_gos(action);
    programs_action = *action;
    set_own_action();
  }
  if (before) *before = kept;
  return 0;
}

/* libc's older ways to set a handler do not go through the sigaction above. */
#define SETS_HANDLER(name, flags)                                         \
  CALL(name);                                                             \
  sighandler_t name(int number, sighandler_t handler) {                   \
    if (!is_hidden(number)) return REAL(name)(number, handler);           \
    struct sigaction action = {.sa_handler = handler, .sa_flags = flags}; \
    struct sigaction before;                                              \
    sigaction(number, handler == SIG_HOLD ? NULL : &action, &before);     \
    return before.sa_handler;                                             \
  }

#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
SETS_HANDLER(signal, SA_RESTART)
SETS_HANDLER(bsd_signal, SA_RESTART)
SETS_HANDLER(ssignal, SA_RESTART)
SETS_HANDLER(sysv_signal, SA_RESETHAND | SA_NODEFER)
SETS_HANDLER(__sysv_signal, SA_RESETHAND | SA_NODEFER)
SETS_HANDLER(sigset, 0)

int sigignore(int number) { return sigaction(number, &(struct sigaction){.sa_handler = SIG_IGN}, NULL); }

static uint64_t changed_signals(uint64_t signals, int how, const sigset_t *change) {
  if (how == SIG_BLOCK) return signals | first_signals(change);
  if (how == SIG_UNBLOCK) return signals & ~first_signals(change);
  return first_signals(change);
}

/* hide_blocking notes the signals that the program blocks, and returns those that the kernel is to block.
 * One that is held in earnest, as in a handler, stays so: the kernel will open it again unseen. */
static uint64_t hide_blocking(uint64_t signals, bool is_held) {
  if (!self.has_timer || (is_held && signals & TIMER_BIT)) return signals;
  self.blocks_timer_signal = signals & TIMER_BIT;
  self.blocked_with_timer_signal = signals & ~TIMER_BIT;
  return self.blocked_with_timer_signal;
}

/* change_mask lets no signal come while the kernel's mask and the noted one disagree, or the timer's could stay blocked for good. */
static int change_mask(int how, const sigset_t *change, sigset_t *before) {
  sigset_t wanted = *change; /* A bad pointer faults here, where the program's handlers can still run. */
  sigset_t all, mask;
  sigfillset(&all);
  REAL(pthread_sigmask)(SIG_BLOCK, &all, &mask);
  uint64_t seen = first_signals(&mask) | (still_blocks(&mask) ? TIMER_BIT : 0);
  uint64_t blocked = hide_blocking(changed_signals(seen, how, &wanted), sigismember(&mask, TIMER_SIGNAL));
  memcpy(&mask, &blocked, sizeof blocked);

  int result = REAL(pthread_sigmask)(SIG_SETMASK, &mask, before);
  if (result == 0 && before) memcpy(before, &seen, sizeof seen);
  return result;
}

int pthread_sigmask(int how, const sigset_t *change, sigset_t *before) {
  if (!self.has_timer || is_vfork_child()) return REAL(pthread_sigmask)(how, change, before);
  if (change && (how == SIG_BLOCK || how == SIG_UNBLOCK || how == SIG_SETMASK)) return change_mask(how, change, before);
  int result = REAL(pthread_sigmask)(how, change, before);
  if (result == 0 && before && still_blocks(before)) sigaddset(before, TIMER_SIGNAL);
  return result;
}

CALL(sigprocmask);
int sigprocmask(int how, const sigset_t *change, sigset_t *before) {
  if (!self.has_timer) return REAL(sigprocmask)(how, change, before);
  int result = pthread_sigmask(how, change, before);
  if (result != 0) errno = result;
  return result == 0 ? 0 : -1;
}

/* abandon_timer is for a thread in which the signal cannot be taken safely. */
void abandon_timer(void) {
  if (self.has_timer && program_blocks_timer_signal()) change_own_mask(SIG_BLOCK, NULL);
  if (self.has_timer) give_up_timer();
}

/* A thread that waits for all signals must not be given the timer's. */
CALL(sigtimedwait);
int sigtimedwait(const sigset_t *wanted, siginfo_t *cause, const struct timespec *timeout) {
  siginfo_t own;
  if (!cause) cause = &own;
  for (;;) {
    int number = REAL(sigtimedwait)(wanted, cause, timeout);
    if (number < 0 || !is_ours(cause)) return number;
  }
}

int sigwaitinfo(const sigset_t *wanted, siginfo_t *cause) { return sigtimedwait(wanted, cause, NULL); }

CALL(sigwait);
int sigwait(const sigset_t *wanted, int *number) {
  if (!self.has_timer) return REAL(sigwait)(wanted, number);
  for (;;) {
    int found = sigwaitinfo(wanted, NULL);
    if (found >= 0) *number = found;
    if (found >= 0 || errno != EINTR) return found >= 0 ? 0 : errno;
  }
}

/* hold_timer_signal blocks it in earnest until release_timer_signal, and reports whether that changed anything. */
bool hold_timer_signal(bool is_wanted) {
  if (!is_wanted || !self.has_timer) return false;
  sigset_t before;
  change_own_mask(SIG_BLOCK, &before);
  return !sigismember(&before, TIMER_SIGNAL);
}

void release_timer_signal(const bool *is_held) {
  if (*is_held && self.has_timer) change_own_mask(SIG_UNBLOCK, NULL);
}

/* could_be_interrupted reports whether a wait that no signal restarts has to be kept from the timer. MPI retries its own. */
bool could_be_interrupted(void) { return interrupts_waits && !self.is_inside; }

#define NEVER_RESTARTED(name, parameters, arguments) \
  CALL(name);                                        \
  int name parameters {                              \
    HOLD_TIMER_IF(could_be_interrupted());           \
    return REAL(name) arguments;                     \
  }

NEVER_RESTARTED(pause, (void), ())
NEVER_RESTARTED(poll, (struct pollfd * files, nfds_t count, int timeout), (files, count, timeout))
NEVER_RESTARTED(epoll_wait, (int file, struct epoll_event *events, int count, int timeout), (file, events, count, timeout))
NEVER_RESTARTED(select, (int count, fd_set *in, fd_set *out, fd_set *faults, struct timeval *timeout),
                (count, in, out, faults, timeout))
