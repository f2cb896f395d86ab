/* OpenMP's tasks as GCC compiles them. */
#include "gomp.h"

/* A task's data has a layout that the runtime relies on, so nothing can be added to it. Instead each of the program's task
 * functions gets a stand-in of its own, which knows it by its number. */
typedef void task_function(void *);
#define MOST_TASK_FUNCTIONS 1024
static task_function *task_functions[MOST_TASK_FUNCTIONS];

__attribute__((noinline)) static void run_task(void *data, unsigned number) {
  task_function *function = __atomic_load_n(&task_functions[number], __ATOMIC_RELAXED);
  UNTIL_RETURN(end_task) bool interrupts __attribute__((unused)) = begin_task(function);
  self.teams += interrupts; /* In the wait at a region's end, the thread has left its team already. */
  function(data);
  self.teams -= interrupts;
}

/* The numbers are spelled in octal, digit by digit. */
#define EACH_OF_8(do, n) do(n##0) do(n##1) do(n##2) do(n##3) do(n##4) do(n##5) do(n##6) do(n##7)
#define EACH_OF_64(do, n)                                                         \
  EACH_OF_8(do, n##0) EACH_OF_8(do, n##1) EACH_OF_8(do, n##2) EACH_OF_8(do, n##3) \
  EACH_OF_8(do, n##4) EACH_OF_8(do, n##5) EACH_OF_8(do, n##6) EACH_OF_8(do, n##7)
#define EACH_OF_512(do, n)                                                            \
  EACH_OF_64(do, n##0) EACH_OF_64(do, n##1) EACH_OF_64(do, n##2) EACH_OF_64(do, n##3) \
  EACH_OF_64(do, n##4) EACH_OF_64(do, n##5) EACH_OF_64(do, n##6) EACH_OF_64(do, n##7)
#define EACH_NUMBER(do) EACH_OF_512(do, 00) EACH_OF_512(do, 01)

#define DEFINE_STAND_IN(number) \
  static void stand_in_##number(void *data) { run_task(data, number); }
#define LIST_STAND_IN(number) stand_in_##number,
EACH_NUMBER(DEFINE_STAND_IN)
static task_function *const stand_ins[MOST_TASK_FUNCTIONS] = {EACH_NUMBER(LIST_STAND_IN)};

static task_function *stand_in_for(task_function *function) {
  if (self.teams == 0) return function;
  for (unsigned tries = 0; tries < MOST_TASK_FUNCTIONS; tries++) {
    unsigned number = (HANDLE(function) / 16 + tries) % MOST_TASK_FUNCTIONS;
    task_function *known = __atomic_load_n(&task_functions[number], __ATOMIC_RELAXED);
    if (!known && __atomic_compare_exchange_n(&task_functions[number], &known, function, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
      known = function;
    }
    if (known == function) return stand_ins[number];
  }
  ADD_TO_PROCESS(unnamed_tasks, 1);
  return function;
}

/* Older compilers pass fewer words, and the runtime then reads no more. */
#define TASK_PARAMETERS task_function *function, word a, word b, word c, word d, word e, word f, word g, word h, word i, word j
#define TASK_ARGUMENTS stand_in_for(function), a, b, c, d, e, f, g, h, i, j

CALL(GOMP_task);
void GOMP_task(TASK_PARAMETERS) {
  note_first(&self.has_noted_tasks, &call_GOMP_task, CALLER);
  RUNTIME(GOMP_task)(TASK_ARGUMENTS);
}

#define TASK_LOOP(name)                                                                                     \
  CALL(name);                                                                                               \
  void name(TASK_PARAMETERS) {                                                                              \
    note_first(&self.has_noted_tasks, &call_GOMP_task, CALLER);                                             \
    UNTIL_RETURN(end_team_wait) bool waits __attribute__((unused)) = begin_team_wait(&call_##name, CALLER); \
    RUNTIME(name)(TASK_ARGUMENTS);                                                                          \
  }

TASK_LOOP(GOMP_taskloop)
TASK_LOOP(GOMP_taskloop_ull)

TEAM_WAIT(void, GOMP_taskwait, (void), ())
TEAM_WAIT(void, GOMP_taskwait_depend, (void **dependences), (dependences))
TEAM_WAIT(void, GOMP_taskgroup_end, (void), ())
