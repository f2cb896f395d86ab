/* Mutexes, read-write locks, semaphores and condition variables, in POSIX and in C11. */
#include "threads.h"

#include <errno.h>
#include <semaphore.h>

#define ENTER(name) (HAS_THREADS && enter(&call_##name, CALLER))

/* Libraries lock far too often to note it all. A mutex counts only while a thread waits for it, and for good once it has
 * guarded a condition. Both are kept by a hash of its address. */
#define BUCKETS 4093
static unsigned waiting[BUCKETS];
static bool guards[BUCKETS];
#define BUCKET(mutex) (HANDLE(mutex) / 8 % BUCKETS)

/* ThreadSanitizer checks the order of locks only where they are not just tried. */
static bool is_always_noted(const void *lock) { return guards[BUCKET(lock)] || has_thread_sanitizer; }

#define TAKES(name, type, attempt, busy)                             \
  CALL(name);                                                        \
  int name(type *lock) {                                             \
    if (!HAS_THREADS || self.is_inside) return REAL(name)(lock);     \
    int result = is_always_noted(lock) ? busy : attempt(lock);       \
    if (result != busy) return result;                               \
    BEGIN_WAIT(ENTER(name));                                 \
    __atomic_add_fetch(&waiting[BUCKET(lock)], 1, __ATOMIC_SEQ_CST); \
    result = REAL(name)(lock);                                       \
    __atomic_sub_fetch(&waiting[BUCKET(lock)], 1, __ATOMIC_SEQ_CST); \
    if (result == 0) NOTE_IN_WAIT(ACQUIRE, HANDLE(lock), POSIX_LOCK) \
    return result;                                                   \
  }

static bool is_contended(const void *lock) {
  return is_always_noted(lock) || __atomic_load_n(&waiting[BUCKET(lock)], __ATOMIC_SEQ_CST) > 0;
}

#define GIVES(name, type)                                                                                 \
  CALL(name);                                                                                             \
  int name(type *lock) {                                                                                  \
    UNTIL_RETURN(leave_scope) bool is_entered = HAS_THREADS && is_contended(lock) && ENTER(name); \
    if (is_entered) NOTE(RELEASE, HANDLE(lock), POSIX_LOCK);                                              \
    return REAL(name)(lock);                                                                              \
  }

#define C11_BUSY 1
CALL(mtx_trylock);
static int try_c11_lock(void *lock) { return ((int (*)(void *))required_definition(&call_mtx_trylock, NULL))(lock); }

TAKES(pthread_mutex_lock, pthread_mutex_t, pthread_mutex_trylock, EBUSY)
GIVES(pthread_mutex_unlock, pthread_mutex_t)
TAKES(pthread_rwlock_rdlock, pthread_rwlock_t, pthread_rwlock_tryrdlock, EBUSY)
TAKES(pthread_rwlock_wrlock, pthread_rwlock_t, pthread_rwlock_trywrlock, EBUSY)
GIVES(pthread_rwlock_unlock, pthread_rwlock_t)
TAKES(mtx_lock, void, try_c11_lock, C11_BUSY)
GIVES(mtx_unlock, void)

static uint64_t value_of(sem_t *semaphore) {
  int value = 0;
  return sem_getvalue(semaphore, &value) == 0 && value > 0 ? (uint64_t)value : 0;
}

CALL(sem_post);
int sem_post(sem_t *semaphore) {
  UNTIL_RETURN(leave_scope) bool is_entered = ENTER(sem_post);
  if (is_entered) NOTE(RAISE, HANDLE(semaphore), value_of(semaphore));
  return REAL(sem_post)(semaphore);
}

#define LOWERS(name, parameters, arguments)                        \
  CALL(name);                                                      \
  int name parameters {                                            \
    BEGIN_WAIT(ENTER(name));                               \
    HOLD_TIMER_IF(could_be_interrupted());                         \
    uint64_t value = is_entered ? value_of(semaphore) : 0;         \
    int result = REAL(name) arguments;                             \
    if (result == 0) NOTE_IN_WAIT(LOWER, HANDLE(semaphore), value) \
    return result;                                                 \
  }

LOWERS(sem_wait, (sem_t * semaphore), (semaphore))
LOWERS(sem_timedwait, (sem_t * semaphore, const struct timespec *until), (semaphore, until))
LOWERS(sem_clockwait, (sem_t * semaphore, clockid_t clock, const struct timespec *until), (semaphore, clock, until))

#define AWAITS_CONDITION(name, parameters, arguments) \
  CALL(name);                                         \
  int name parameters {                               \
    BEGIN_WAIT(ENTER(name));                  \
    if (is_entered) guards[BUCKET(mutex)] = true;     \
    NOTE_IN_WAIT(RELEASE, HANDLE(mutex), POSIX_LOCK)  \
    int result = REAL(name) arguments;                \
    NOTE_IN_WAIT(ACQUIRE, HANDLE(mutex), POSIX_LOCK)  \
    return result;                                    \
  }

#define CONDITION pthread_cond_t *condition, pthread_mutex_t *mutex
AWAITS_CONDITION(pthread_cond_wait, (CONDITION), (condition, mutex))
AWAITS_CONDITION(pthread_cond_timedwait, (CONDITION, const struct timespec *until), (condition, mutex, until))
AWAITS_CONDITION(pthread_cond_clockwait, (CONDITION, clockid_t clock, const struct timespec *until),
                 (condition, mutex, clock, until))
AWAITS_CONDITION(cnd_wait, (CONDITION), (condition, mutex))
AWAITS_CONDITION(cnd_timedwait, (CONDITION, const struct timespec *until), (condition, mutex, until))
