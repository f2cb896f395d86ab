/* Mutexes, spin locks, read-write locks, semaphores and condition variables, in POSIX and in C11. */
#include "locks.h"

#include <errno.h>
#include <semaphore.h>

/* The locks of MPI and of the OpenMP runtime are left alone. */
#define IS_WATCHED (!self.is_inside && (HAS_THREADS || (self.header && self.teams > 0)))

#define THIS_CALL(name, object, kind, detail) ((struct lock_call){&call_##name, CALLER, (const void *)(object), kind, detail})

/* LOCK_WAIT defines `wait`, which lasts until the function returns. */
#define LOCK_WAIT(...)                                               \
  UNTIL_RETURN(end_lock_wait) struct lock_wait wait = {__VA_ARGS__}; \
  begin_lock_wait(&wait)

#define TRIES(name, type, kind)                                                        \
  CALL(name);                                                                          \
  int name(type *lock) {                                                               \
    int result = REAL(name)(lock);                                                     \
    if (result == 0 && IS_WATCHED) note_taking(&THIS_CALL(name, lock, ACQUIRE, kind)); \
    return result;                                                                     \
  }

/* A lock is tried first, since most are free. But ThreadSanitizer checks the order of locks only where they are not just tried. */
#define TAKES(name, parameters, arguments, attempt, busy, kind)          \
  CALL(name);                                                            \
  int name parameters {                                                  \
    if (!IS_WATCHED) return REAL(name) arguments;                        \
    int result = has_thread_sanitizer ? busy : REAL(attempt)(lock);      \
    if (result == 0) note_taking(&THIS_CALL(name, lock, ACQUIRE, kind)); \
    if (result != busy) return result;                                   \
    LOCK_WAIT(.call = THIS_CALL(name, lock, ACQUIRE, kind));             \
    result = REAL(name) arguments;                                       \
    wait.has_succeeded = result == 0;                                    \
    return result;                                                       \
  }

#define GIVES(name, type, kind, detail)                                                                             \
  CALL(name);                                                                                                       \
  int name(type *object) {                                                                                          \
    UNTIL_RETURN(leave_scope) bool is_entered = IS_WATCHED && begin_giving(&THIS_CALL(name, object, kind, detail)); \
    return REAL(name)(object);                                                                                      \
  }

#define UNTIL const struct timespec *until
#define POSIX_TAKES(attempt, untimed, timed, clocked, type, kind)         \
  TRIES(attempt, type, kind)                                              \
  TAKES(untimed, (type * lock), (lock), attempt, EBUSY, kind)             \
  TAKES(timed, (type * lock, UNTIL), (lock, until), attempt, EBUSY, kind) \
  TAKES(clocked, (type * lock, clockid_t clock, UNTIL), (lock, clock, until), attempt, EBUSY, kind)

POSIX_TAKES(pthread_mutex_trylock, pthread_mutex_lock, pthread_mutex_timedlock, pthread_mutex_clocklock, pthread_mutex_t, POSIX_LOCK)
GIVES(pthread_mutex_unlock, pthread_mutex_t, RELEASE, POSIX_LOCK)

POSIX_TAKES(pthread_rwlock_tryrdlock, pthread_rwlock_rdlock, pthread_rwlock_timedrdlock, pthread_rwlock_clockrdlock,
            pthread_rwlock_t, READ_LOCK)
POSIX_TAKES(pthread_rwlock_trywrlock, pthread_rwlock_wrlock, pthread_rwlock_timedwrlock, pthread_rwlock_clockwrlock,
            pthread_rwlock_t, POSIX_LOCK)
GIVES(pthread_rwlock_unlock, pthread_rwlock_t, RELEASE, POSIX_LOCK)

TRIES(pthread_spin_trylock, pthread_spinlock_t, POSIX_LOCK)
TAKES(pthread_spin_lock, (pthread_spinlock_t * lock), (lock), pthread_spin_trylock, EBUSY, POSIX_LOCK)
GIVES(pthread_spin_unlock, pthread_spinlock_t, RELEASE, POSIX_LOCK)

#define C11_BUSY 1
TRIES(mtx_trylock, void, POSIX_LOCK)
TAKES(mtx_lock, (void *lock), (lock), mtx_trylock, C11_BUSY, POSIX_LOCK)
TAKES(mtx_timedlock, (void *lock, UNTIL), (lock, until), mtx_trylock, C11_BUSY, POSIX_LOCK)
GIVES(mtx_unlock, void, RELEASE, POSIX_LOCK)

static uint64_t value_of(sem_t *semaphore) {
  int value = 0;
  return sem_getvalue(semaphore, &value) == 0 && value > 0 ? (uint64_t)value : 0;
}

GIVES(sem_post, sem_t, RAISE, value_of(object))

CALL(sem_trywait);
int sem_trywait(sem_t *semaphore) {
  int result = REAL(sem_trywait)(semaphore);
  if (result == 0 && IS_WATCHED) note_taking(&THIS_CALL(sem_trywait, semaphore, LOWER, value_of(semaphore) + 1));
  return result;
}

/* lowers_at_once is a point of cancellation, as the wait is that it stands for. */
static bool lowers_at_once(sem_t *semaphore) {
  int kept_errno = errno;
  pthread_testcancel();
  bool is_lowered = REAL(sem_trywait)(semaphore) == 0;
  errno = kept_errno;
  return is_lowered;
}

/* A wait with a deadline is not tried first, since it fails if that is invalid. */
#define LOWERS(name, parameters, arguments, is_tried)                                                       \
  CALL(name);                                                                                               \
  int name parameters {                                                                                     \
    bool is_watched = IS_WATCHED;                                                                           \
    uint64_t value = is_watched ? value_of(semaphore) : 0;                                                  \
    if (is_tried && value > 0 && lowers_at_once(semaphore)) {                                               \
      note_taking(&THIS_CALL(name, semaphore, LOWER, value));                                               \
      return 0;                                                                                             \
    }                                                                                                       \
    UNTIL_RETURN(end_lock_wait) struct lock_wait wait = {.call = THIS_CALL(name, semaphore, LOWER, value)}; \
    if (is_watched) begin_lock_wait(&wait);                                                                 \
    HOLD_TIMER_IF(could_be_interrupted());                                                                  \
    int result = REAL(name) arguments;                                                                      \
    wait.has_succeeded = result == 0;                                                                       \
    return result;                                                                                          \
  }

LOWERS(sem_wait, (sem_t * semaphore), (semaphore), true)
LOWERS(sem_timedwait, (sem_t * semaphore, UNTIL), (semaphore, until), false)
LOWERS(sem_clockwait, (sem_t * semaphore, clockid_t clock, UNTIL), (semaphore, clock, until), false)

#define AWAITS_CONDITION(name, parameters, arguments)                                       \
  CALL(name);                                                                               \
  int name parameters {                                                                     \
    if (!IS_WATCHED) return REAL(name) arguments;                                           \
    LOCK_WAIT(.call = THIS_CALL(name, mutex, ACQUIRE, POSIX_LOCK), .condition = condition); \
    int result = REAL(name) arguments;                                                      \
    wait.has_succeeded = true; /* in that it has the mutex again */                         \
    wait.has_timed_out = result != 0;                                                       \
    return result;                                                                          \
  }

#define CONDITION pthread_cond_t *condition, pthread_mutex_t *mutex
AWAITS_CONDITION(pthread_cond_wait, (CONDITION), (condition, mutex))
AWAITS_CONDITION(pthread_cond_timedwait, (CONDITION, UNTIL), (condition, mutex, until))
AWAITS_CONDITION(pthread_cond_clockwait, (CONDITION, clockid_t clock, UNTIL), (condition, mutex, clock, until))
AWAITS_CONDITION(cnd_wait, (CONDITION), (condition, mutex))
AWAITS_CONDITION(cnd_timedwait, (CONDITION, UNTIL), (condition, mutex, until))

GIVES(pthread_cond_signal, pthread_cond_t, SIGNAL, 0)
GIVES(pthread_cond_broadcast, pthread_cond_t, SIGNAL, 0)
GIVES(cnd_signal, void, SIGNAL, 0)
GIVES(cnd_broadcast, void, SIGNAL, 0)
