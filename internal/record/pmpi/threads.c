/* POSIX threads: who starts and joins whom, and who waits for a lock. */
#include "recorder.h"

#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>

static uint64_t created;

struct start {
  void *(*function)(void *), *argument;
  uint64_t serial;
};

static void *run_thread(void *given) {
  struct start start = *(struct start *)given;
  free(given);
  if (step_inside()) {
    NOTE(BEGIN, start.serial);
    if (process && process->is_sampled) start_sampling();
    step_outside();
  }
  return start.function(start.argument);
}

/* Those that MPI and OpenMP start for themselves are left out. */
CALL(pthread_create);
int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*function)(void *), void *argument) {
  struct start *start = self.header && !self.is_inside ? malloc(sizeof *start) : NULL;
  if (!start) return REAL(pthread_create)(thread, attributes, function, argument);
  UNTIL_RETURN(leave_scope) bool is_entered = ENTER(pthread_create);
  uint64_t serial = __atomic_add_fetch(&created, 1, __ATOMIC_RELAXED);
  *start = (struct start){function, argument, serial};
  int result = REAL(pthread_create)(thread, attributes, run_thread, start);
  if (result != 0) free(start);
  if (result == 0 && is_entered) NOTE(CREATE, serial, HANDLE(*thread));
  return result;
}

#define HAS_THREADS (self.header && __atomic_load_n(&created, __ATOMIC_RELAXED) > 0)

CALL(pthread_join);
int pthread_join(pthread_t thread, void **value) {
  UNTIL_RETURN(leave_scope) bool is_entered = HAS_THREADS && ENTER(pthread_join);
  int result = REAL(pthread_join)(thread, value);
  if (result == 0 && is_entered) NOTE(WAIT, HANDLE(thread));
  return result;
}

WAITING(int, pthread_barrier_wait, (pthread_barrier_t * barrier), (barrier), HAS_THREADS)

/* Libraries lock far too often to note it all. A mutex counts only while a thread waits for it, and for good once it has
 * guarded a condition. Both are kept by a hash of its address. */
#define SLOTS 4093
static unsigned waiting[SLOTS];
static bool guards[SLOTS];
#define SLOT(mutex) (HANDLE(mutex) / 8 % SLOTS)

/* Older versions of dlsym allocate, and an allocator may lock. */
#if defined __GLIBC__ && __GLIBC__ == 2 && __GLIBC_MINOR__ < 34
int __pthread_mutex_lock(pthread_mutex_t *mutex), __pthread_mutex_unlock(pthread_mutex_t *mutex);
#define REAL_MUTEX(name) __##name
#else
#define REAL_MUTEX(name) REAL(name)
#endif

#define TAKE(name, attempt, type, real)                                                                  \
  CALL(name);                                                                                            \
  int name(type *lock) {                                                                                 \
    if (!HAS_THREADS || self.is_inside) return real(name)(lock);                                         \
    int result = guards[SLOT(lock)] ? EBUSY : attempt(lock);                                             \
    if (result != EBUSY) return result;                                                                  \
    UNTIL_RETURN(leave_scope) bool is_entered = enter_briefly(&call_##name, __builtin_return_address(0)); \
    __atomic_add_fetch(&waiting[SLOT(lock)], 1, __ATOMIC_SEQ_CST);                                       \
    result = real(name)(lock);                                                                           \
    __atomic_sub_fetch(&waiting[SLOT(lock)], 1, __ATOMIC_SEQ_CST);                                       \
    if (result == 0 && is_entered) NOTE(ACQUIRE, HANDLE(lock), false);                                   \
    return result;                                                                                       \
  }

#define GIVE(name, type, real)                                                                                        \
  CALL(name);                                                                                                         \
  int name(type *lock) {                                                                                              \
    bool counts = HAS_THREADS && (guards[SLOT(lock)] || __atomic_load_n(&waiting[SLOT(lock)], __ATOMIC_SEQ_CST) > 0); \
    UNTIL_RETURN(leave_scope) bool is_entered = counts && enter_briefly(&call_##name, __builtin_return_address(0));   \
    if (is_entered) NOTE(RELEASE, HANDLE(lock), false);                                                               \
    return real(name)(lock);                                                                                          \
  }

TAKE(pthread_mutex_lock, pthread_mutex_trylock, pthread_mutex_t, REAL_MUTEX)
GIVE(pthread_mutex_unlock, pthread_mutex_t, REAL_MUTEX)
TAKE(pthread_rwlock_rdlock, pthread_rwlock_tryrdlock, pthread_rwlock_t, REAL)
TAKE(pthread_rwlock_wrlock, pthread_rwlock_trywrlock, pthread_rwlock_t, REAL)
GIVE(pthread_rwlock_unlock, pthread_rwlock_t, REAL)

static uint64_t value_of(sem_t *semaphore) {
  int value = 0;
  return sem_getvalue(semaphore, &value) == 0 && value > 0 ? value : 0;
}

#define SEMAPHORE(name, parameters, arguments, kind)                                                       \
  CALL(name);                                                                                              \
  int name parameters {                                                                                    \
    UNTIL_RETURN(leave_scope) bool is_entered = HAS_THREADS && enter_briefly(&call_##name, __builtin_return_address(0)); \
    if (!is_entered) return REAL(name) arguments;                                                          \
    uint64_t value = value_of(semaphore);                                                                  \
    if (kind == RAISE) NOTE(RAISE, HANDLE(semaphore), value);                                              \
    int result = REAL(name) arguments;                                                                     \
    if (kind == LOWER && result == 0) NOTE(LOWER, HANDLE(semaphore), value);                               \
    return result;                                                                                         \
  }

SEMAPHORE(sem_post, (sem_t * semaphore), (semaphore), RAISE)
SEMAPHORE(sem_wait, (sem_t * semaphore), (semaphore), LOWER)
SEMAPHORE(sem_timedwait, (sem_t * semaphore, const struct timespec *until), (semaphore, until), LOWER)

#define CONDITION(name, parameters, arguments)                                                                                      \
  CALL(name);                                                                                                                       \
  int name parameters {                                                                                                             \
    UNTIL_RETURN(leave_scope) bool is_entered = HAS_THREADS && enter_briefly(&call_##name, __builtin_return_address(0));            \
    if (!is_entered) return REAL(name) arguments;                                                                                   \
    guards[SLOT(mutex)] = true;                                                                                                     \
    NOTE(RELEASE, HANDLE(mutex), false);                                                                                            \
    int result = REAL(name) arguments;                                                                                              \
    NOTE(ACQUIRE, HANDLE(mutex), false);                                                                                            \
    return result;                                                                                                                  \
  }

CONDITION(pthread_cond_wait, (pthread_cond_t * condition, pthread_mutex_t *mutex), (condition, mutex))
CONDITION(pthread_cond_timedwait, (pthread_cond_t * condition, pthread_mutex_t *mutex, const struct timespec *until), (condition, mutex, until))
#if defined __GLIBC__ && (__GLIBC__ > 2 || __GLIBC_MINOR__ >= 30)
CONDITION(pthread_cond_clockwait, (pthread_cond_t * condition, pthread_mutex_t *mutex, clockid_t clock, const struct timespec *until), (condition, mutex, clock, until))
#endif
