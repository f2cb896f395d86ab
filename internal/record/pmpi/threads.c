/* POSIX and C11 threads: who starts and joins whom. */
#include "threads.h"

uint64_t created_threads;

static void *run_thread(void *given) {
  struct slot *slot = given;
  self.root = ROOT_HERE(slot->function);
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
  creation.serial = __atomic_add_fetch(&created_threads, 1, __ATOMIC_RELAXED);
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
  HOLD_TIMER_IF(program_blocks_timer_signal()); /* The thread inherits the mask. */
  if (!creation.slot) return end_creation(creation, REAL(pthread_create)(thread, attributes, function, argument), thread);
  return end_creation(creation, REAL(pthread_create)(thread, attributes, run_thread, creation.slot), thread);
}

/* C11's functions are declared here, since an older libc has no header for them. Its threads return an int, which passes
 * through run_thread in the same register. */
CALL(thrd_create);
int thrd_create(pthread_t *thread, void *(*function)(void *), void *argument) {
  struct creation creation = begin_creation(&call_thrd_create, CALLER, function, argument);
  HOLD_TIMER_IF(program_blocks_timer_signal());
  if (!creation.slot) return end_creation(creation, REAL(thrd_create)(thread, function, argument), thread);
  return end_creation(creation, REAL(thrd_create)(thread, run_thread, creation.slot), thread);
}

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
