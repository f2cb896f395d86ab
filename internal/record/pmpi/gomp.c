/* OpenMP as GCC compiles it. Its runtime has no interface for tools, so the calls into it are caught. */
#include "recorder.h"

/* A library that was opened privately, as Python's are, may have a runtime of its own. A team stays with one. */
#define RUNTIME(name) REAL_FOR(name, self.runtime ? self.runtime : CALLER)

struct team {
  void *reductions; /* GOMP_parallel_reductions reads this from the start of the data. */
  void (*function)(void *);
  void *data;
  const void *runtime;
  uint64_t name; /* 0 if it is not recorded */
};

NAMED_CALL(region_end, "GOMP_parallel (barrier)");

/* Each member then waits within the runtime for the others, and runs the tasks that are left. */
static void run_member(void *given) {
  const struct team team = *(struct team *)given;
  self.runtime = team.runtime;
  if (team.name) begin_member(team.name);
  team.function(team.data);
  if (!team.name) return;
  begin_team_wait(&call_region_end, (const char *)team.function + 1);
  end_member();
}

static struct team begin_region(void (*function)(void *), void *data, unsigned threads, const void *runtime, const void *from) {
  return (struct team){NULL, function, data, runtime, fork_team(threads, function, from)};
}

static void end_region(const struct team *team, const void *outer_runtime) {
  self.runtime = outer_runtime;
  if (team->name) join_team(team->name);
}

#define PARALLEL(name, parameters, arguments)                                            \
  CALL(name);                                                                            \
  void name(void (*function)(void *), void *data, unsigned threads, SPREAD parameters) { \
    __typeof__(&name) real = REAL_FOR(name, function);                                   \
    const void *outer_runtime = self.runtime;                                            \
    struct team team = begin_region(function, data, threads, real, CALLER);              \
    real(run_member, &team, threads, SPREAD arguments);                                  \
    end_region(&team, outer_runtime);                                                    \
  }
#define CHUNKED(name) PARALLEL(name, (long from, long to, long step, long chunk, unsigned flags), (from, to, step, chunk, flags))
#define BY_SETTING(name) PARALLEL(name, (long from, long to, long step, unsigned flags), (from, to, step, flags))

PARALLEL(GOMP_parallel, (unsigned flags), (flags))
PARALLEL(GOMP_parallel_sections, (unsigned count, unsigned flags), (count, flags))
CHUNKED(GOMP_parallel_loop_static)
CHUNKED(GOMP_parallel_loop_dynamic)
CHUNKED(GOMP_parallel_loop_guided)
CHUNKED(GOMP_parallel_loop_nonmonotonic_dynamic)
CHUNKED(GOMP_parallel_loop_nonmonotonic_guided)
BY_SETTING(GOMP_parallel_loop_runtime)
BY_SETTING(GOMP_parallel_loop_nonmonotonic_runtime)
BY_SETTING(GOMP_parallel_loop_maybe_nonmonotonic_runtime)

CALL(GOMP_parallel_reductions);
unsigned GOMP_parallel_reductions(void (*function)(void *), void *data, unsigned threads, unsigned flags) {
  __typeof__(&GOMP_parallel_reductions) real = REAL_FOR(GOMP_parallel_reductions, function);
  const void *outer_runtime = self.runtime;
  struct team team = begin_region(function, data, threads, real, CALLER);
  team.reductions = *(void **)data;
  unsigned members = real(run_member, &team, threads, flags);
  end_region(&team, outer_runtime);
  return members;
}

#define TEAM_WAIT(type, name, parameters, arguments)                                                        \
  CALL(name);                                                                                               \
  type name parameters {                                                                                    \
    UNTIL_RETURN(end_team_wait) bool waits __attribute__((unused)) = begin_team_wait(&call_##name, CALLER); \
    return RUNTIME(name) arguments;                                                                         \
  }

TEAM_WAIT(void, GOMP_barrier, (void), ())
TEAM_WAIT(void, GOMP_loop_end, (void), ())
TEAM_WAIT(void, GOMP_sections_end, (void), ())
TEAM_WAIT(bool, GOMP_barrier_cancel, (void), ())
TEAM_WAIT(bool, GOMP_loop_end_cancel, (void), ())
TEAM_WAIT(bool, GOMP_sections_end_cancel, (void), ())
TEAM_WAIT(void, GOMP_taskwait, (void), ())
TEAM_WAIT(void, GOMP_taskwait_depend, (void **dependences), (dependences))
TEAM_WAIT(void, GOMP_taskgroup_end, (void), ())
TEAM_WAIT(void, GOMP_single_copy_end, (void *data), (data))

/* This is the other threads' side of that barrier. The one that gets NULL has not waited, and is to run the block. */
CALL(GOMP_single_copy_start);
void *GOMP_single_copy_start(void) {
  if (self.teams == 0 || !step_inside()) return RUNTIME(GOMP_single_copy_start)();
  uint64_t began = entry_time();
  pause_code(began);
  void *data = RUNTIME(GOMP_single_copy_start)();
  if (data) note_entry(&call_GOMP_single_copy_start, began, CALLER);
  leave();
  return data;
}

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

#define DYNAMIC(name)                                        \
  CALL(name);                                                \
  bool name(void *from, void *to) {                          \
    note_first(&self.has_noted_loops, &call_##name, CALLER); \
    return RUNTIME(name)(from, to);                          \
  }
#define SCHEDULE(kind) DYNAMIC(GOMP_loop_##kind##_next) DYNAMIC(GOMP_loop_ull_##kind##_next)

SCHEDULE(dynamic)
SCHEDULE(guided)
SCHEDULE(runtime)
SCHEDULE(nonmonotonic_dynamic)
SCHEDULE(nonmonotonic_guided)
SCHEDULE(nonmonotonic_runtime)
SCHEDULE(maybe_nonmonotonic_runtime)

#define LOCK(take, give, parameters, arguments, lock)                                          \
  CALL(take);                                                                                  \
  void take parameters {                                                                       \
    UNTIL_RETURN(leave_scope) bool is_entered = self.teams > 0 && enter(&call_##take, CALLER); \
    RUNTIME(take) arguments;                                                                   \
    if (is_entered) NOTE(ACQUIRE, HANDLE(lock), OPENMP_LOCK);                                  \
  }                                                                                            \
  CALL(give);                                                                                  \
  void give parameters {                                                                       \
    UNTIL_RETURN(leave_scope) bool is_entered = self.teams > 0 && enter(&call_##give, CALLER); \
    if (is_entered) NOTE(RELEASE, HANDLE(lock), OPENMP_LOCK);                                  \
    RUNTIME(give) arguments;                                                                   \
  }

/* The unnamed critical section and the ordered one have no address. */
enum { CRITICAL_SECTION = 1, ORDERED_SECTION };

LOCK(GOMP_critical_start, GOMP_critical_end, (void), (), CRITICAL_SECTION)
LOCK(GOMP_critical_name_start, GOMP_critical_name_end, (void **name), (name), name)
LOCK(GOMP_ordered_start, GOMP_ordered_end, (void), (), ORDERED_SECTION)
/* These serve any compiler. */
LOCK(omp_set_lock, omp_unset_lock, (void *lock), (lock), lock)
LOCK(omp_set_lock_, omp_unset_lock_, (void *lock), (lock), lock)
LOCK(omp_set_nest_lock, omp_unset_nest_lock, (void *lock), (lock), lock)
LOCK(omp_set_nest_lock_, omp_unset_nest_lock_, (void *lock), (lock), lock)
