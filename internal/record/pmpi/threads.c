/* POSIX and C11 threads: who starts and joins whom, and who waits for a lock. */
#include "recorder.h"

#include <errno.h>
#include <pthread.h>
#include <semaphore.h>

static uint64_t created;

#define HAS_THREADS (self.header && __atomic_load_n(&created, __ATOMIC_RELAXED) > 0)

static void *run_thread(void *given) {
  struct slot *slot = given;
  begin_created_thread(slot);
  return slot->function(slot->argument);
}

/* creation is a thread on its way. Those that MPI and OpenMP start for themselves get no slot here. */
struct creation {
  bool is_entered;
  struct slot *slot;
  uint64_t serial;
  uint64_t time; /* before the thread's first record */
};

static struct creation begin_creation(const struct call *call, const void *from, void *(*function)(void *), void *argument) {
  struct creation creation = {.is_entered = enter(call, from)};
  creation.slot = creation.is_entered ? take_slot() : NULL;
  if (!creation.slot) return creation;
  creation.serial = __atomic_add_fetch(&created, 1, __ATOMIC_RELAXED);
  creation.time = now();
  creation.slot->function = function;
  creation.slot->argument = argument;
  creation.slot->serial = creation.serial;
  return creation;
}

static int end_creation(struct creation creation, int result, const pthread_t *thread) {
  if (creation.slot && result != 0) give_up_slot(creation.slot);
  if (creation.slot && result == 0) note(CREATE, creation.time, VALUES(creation.serial, HANDLE(*thread)));
  leave_scope(&creation.is_entered);
  return result;
}

CALL(pthread_create);
int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*function)(void *), void *argument) {
  struct creation creation = begin_creation(&call_pthread_create, CALLER, function, argument);
  HOLD_TIMER_IF(self.blocks_timer_signal); /* The thread inherits the mask. */
  if (!creation.slot) return end_creation(creation, REAL(pthread_create)(thread, attributes, function, argument), thread);
  return end_creation(creation, REAL(pthread_create)(thread, attributes, run_thread, creation.slot), thread);
}

/* C11's functions are declared here, since an older libc has no header for them. Its threads return an int, which passes
 * through run_thread in the same register. */
CALL(thrd_create);
int thrd_create(pthread_t *thread, void *(*function)(void *), void *argument) {
  struct creation creation = begin_creation(&call_thrd_create, CALLER, function, argument);
  HOLD_TIMER_IF(self.blocks_timer_signal);
  if (!creation.slot) return end_creation(creation, REAL(thrd_create)(thread, function, argument), thread);
  return end_creation(creation, REAL(thrd_create)(thread, run_thread, creation.slot), thread);
}

/* BEGIN_WAIT leaves the thread outside the recorder while it waits, and NOTE_IN_WAIT writes a record from there. */
#define BEGIN_WAIT(is_recorded)                                      \
  UNTIL_RETURN(leave_from_outside) bool is_entered = (is_recorded);  \
  if (is_entered) step_outside()
#define NOTE_IN_WAIT(...)                \
  if (is_entered && step_inside()) {     \
    NOTE(__VA_ARGS__);                   \
    step_outside();                      \
  }
#define ENTER_BRIEFLY(name) (HAS_THREADS && enter_briefly(&call_##name, CALLER))

#define JOINS(name, parameters, arguments)                  \
  CALL(name);                                               \
  int name parameters {                                     \
    BEGIN_WAIT(HAS_THREADS && enter(&call_##name, CALLER)); \
    int result = REAL(name) arguments;                      \
    if (result == 0) NOTE_IN_WAIT(WAIT, HANDLE(thread))     \
    return result;                                          \
  }

JOINS(pthread_join, (pthread_t thread, void **value), (thread, value))
JOINS(pthread_timedjoin_np, (pthread_t thread, void **value, const struct timespec *until), (thread, value, until))
JOINS(thrd_join, (pthread_t thread, int *value), (thread, value))

CALL(pthread_barrier_wait);
int pthread_barrier_wait(pthread_barrier_t *barrier) {
  BEGIN_WAIT(HAS_THREADS && enter(&call_pthread_barrier_wait, CALLER));
  return REAL(pthread_barrier_wait)(barrier);
}

/* Libraries lock far too often to note it all. A mutex counts only while a thread waits for it, and for good once it has
 * guarded a condition. Both are kept by a hash of its address. */
#define BUCKETS 4093
static unsigned waiting[BUCKETS];
static bool guards[BUCKETS];
#define BUCKET(mutex) (HANDLE(mutex) / 8 % BUCKETS)

/* ThreadSanitizer checks the order of locks only where they are not just tried. */
static bool is_always_noted(const void *lock) { return guards[BUCKET(lock)] || has_thread_sanitizer; }

#define TAKES(name, type, attempt, busy)                                  \
  CALL(name);                                                             \
  int name(type *lock) {                                                  \
    if (!HAS_THREADS || self.is_inside) return REAL(name)(lock);          \
    int result = is_always_noted(lock) ? busy : attempt(lock);            \
    if (result != busy) return result;                                    \
    BEGIN_WAIT(ENTER_BRIEFLY(name));                                      \
    __atomic_add_fetch(&waiting[BUCKET(lock)], 1, __ATOMIC_SEQ_CST);      \
    result = REAL(name)(lock);                                            \
    __atomic_sub_fetch(&waiting[BUCKET(lock)], 1, __ATOMIC_SEQ_CST);      \
    if (result == 0) NOTE_IN_WAIT(ACQUIRE, HANDLE(lock), POSIX_LOCK)      \
    return result;                                                        \
  }

static bool is_contended(const void *lock) {
  return is_always_noted(lock) || __atomic_load_n(&waiting[BUCKET(lock)], __ATOMIC_SEQ_CST) > 0;
}

#define GIVES(name, type)                                                                           \
  CALL(name);                                                                                       \
  int name(type *lock) {                                                                            \
    UNTIL_RETURN(leave_scope) bool is_entered = HAS_THREADS && is_contended(lock) && ENTER_BRIEFLY(name); \
    if (is_entered) NOTE(RELEASE, HANDLE(lock), POSIX_LOCK);                                        \
    return REAL(name)(lock);                                                                        \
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
  UNTIL_RETURN(leave_scope) bool is_entered = ENTER_BRIEFLY(sem_post);
  if (is_entered) NOTE(RAISE, HANDLE(semaphore), value_of(semaphore));
  return REAL(sem_post)(semaphore);
}

#define LOWERS(name, parameters, arguments)                          \
  CALL(name);                                                        \
  int name parameters {                                              \
    BEGIN_WAIT(ENTER_BRIEFLY(name));                                 \
    HOLD_TIMER_IF(could_be_interrupted());                           \
    uint64_t value = is_entered ? value_of(semaphore) : 0;           \
    int result = REAL(name) arguments;                               \
    if (result == 0) NOTE_IN_WAIT(LOWER, HANDLE(semaphore), value)   \
    return result;                                                   \
  }

LOWERS(sem_wait, (sem_t * semaphore), (semaphore))
LOWERS(sem_timedwait, (sem_t * semaphore, const struct timespec *until), (semaphore, until))
LOWERS(sem_clockwait, (sem_t * semaphore, clockid_t clock, const struct timespec *until), (semaphore, clock, until))

#define AWAITS_CONDITION(name, parameters, arguments)    \
  CALL(name);                                            \
  int name parameters {                                  \
    BEGIN_WAIT(ENTER_BRIEFLY(name));                     \
    if (is_entered) guards[BUCKET(mutex)] = true;        \
    NOTE_IN_WAIT(RELEASE, HANDLE(mutex), POSIX_LOCK)     \
    int result = REAL(name) arguments;                   \
    NOTE_IN_WAIT(ACQUIRE, HANDLE(mutex), POSIX_LOCK)     \
    return result;                                       \
  }

#define CONDITION pthread_cond_t *condition, pthread_mutex_t *mutex
AWAITS_CONDITION(pthread_cond_wait, (CONDITION), (condition, mutex))
AWAITS_CONDITION(pthread_cond_timedwait, (CONDITION, const struct timespec *until), (condition, mutex, until))
AWAITS_CONDITION(pthread_cond_clockwait, (CONDITION, clockid_t clock, const struct timespec *until),
                 (condition, mutex, clock, until))
AWAITS_CONDITION(cnd_wait, (CONDITION), (condition, mutex))
AWAITS_CONDITION(cnd_timedwait, (CONDITION, const struct timespec *until), (condition, mutex, until))
