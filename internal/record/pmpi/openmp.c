/* OpenMP as GCC compiles it: teams, barriers and locks. */
#include "recorder.h"

#include <dlfcn.h>

void __cyg_profile_func_enter(void *function, void *from), __cyg_profile_func_exit(void *function, void *from);

/* A library that was opened privately, as Python's are, has a runtime that only it can see, and two may have different ones.
 * The code of the region in hand says which. */
static __thread const void *region;

static void *runtime_of(struct call *call, const void *code) {
  static __thread struct {
    const void *code;
    void *library;
  } last;
  Dl_info place;
  void *real = __atomic_load_n(&call->real, __ATOMIC_RELAXED);
  if (real) return real;
  if (code != last.code && dladdr(code, &place)) {
    last.code = code;
    last.library = dlopen(place.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
  }
  return !dlsym(RTLD_NEXT, call->name) && last.library && (real = dlsym(last.library, call->name)) ? real : real_of(call);
}

#undef REAL
#define REAL(name) REAL_FOR(name, region ? region : __builtin_return_address(0))
#define REAL_FOR(name, code) ((__typeof__(&name))runtime_of(&call_##name, code))

struct team {
  void (*function)(void *), *data;
  const struct thread *master;
  uint64_t name;
};

static void run_unrecorded(void *given) {
  const struct team *team = given;
  const void *outer = region;
  region = (void *)team->function;
  team->function(team->data);
  region = outer;
}

/* Between two teams a worker stays inside the recorder, so that its idling is not sampled. */
static void run_member(void *given) {
  const struct team team = *(struct team *)given;
  bool is_master = team.master == &self, needs_name = process && !process->is_sampled;
  self.is_inside = false;
  if (step_inside()) {
    if (!needs_name && !self.is_sampled) start_sampling();
    account(now(), false);
    NOTE(TEAM_BEGIN, team.name);
    step_outside();
  }
  const void *outer = region;
  region = (void *)team.function;
  self.teams++;
  if (needs_name) __cyg_profile_func_enter((void *)team.function, NULL); /* the compiler gives a region's body no hooks */
  team.function(team.data);
  if (needs_name) __cyg_profile_func_exit((void *)team.function, NULL);
  self.teams--;
  if (is_master) region = outer;
  if (step_inside()) {
    account(now(), true);
    NOTE(TEAM_END, team.name);
  }
  self.is_inside = is_master || self.header;
}

#define PARALLEL(name, parameters, arguments)                                                \
  CALL(name);                                                                                \
  void name(void (*function)(void *), void *data, unsigned threads, SPREAD parameters) {     \
    struct team team = {function, data, &self, (uint64_t)self.number << 8 | self.teams};     \
    if (!self.header || !step_inside()) return REAL_FOR(name, (void *)function)(run_unrecorded, &team, threads, SPREAD arguments); \
    account(now(), true);                                                                    \
    NOTE(FORK, threads);                                                                     \
    REAL_FOR(name, (void *)function)(run_member, &team, threads, SPREAD arguments);                                \
    note(JOIN, now(), 0, NULL);                                                              \
    account(now(), false);                                                                   \
    step_outside();                                                                          \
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

WAITING(void, GOMP_barrier, (void), (), self.teams > 0)
WAITING(void, GOMP_loop_end, (void), (), self.teams > 0)
WAITING(void, GOMP_sections_end, (void), (), self.teams > 0)
WAITING(void, GOMP_taskwait, (void), (), self.teams > 0)

#define NOTE_FIRST(name)          \
  static __thread bool was_noted; \
  if (self.teams > 0 && !was_noted && (was_noted = ENTER(name))) leave()

/* Tasks are not followed. Each thread's first is noted, so that the advice can say so. Older compilers pass fewer words. */
CALL(GOMP_task);
void GOMP_task(long a, long b, long c, long d, long e, long f, long g, long h, long i, long j) {
  NOTE_FIRST(GOMP_task);
  REAL(GOMP_task)(a, b, c, d, e, f, g, h, i, j);
}

/* The same for loops whose chunks go to whichever thread is free. */
#define DYNAMIC(name)               \
  CALL(name);                       \
  bool name(void *from, void *to) { \
    NOTE_FIRST(name);               \
    return REAL(name)(from, to);    \
  }
#define SCHEDULE(kind) DYNAMIC(GOMP_loop_##kind##_next) DYNAMIC(GOMP_loop_ull_##kind##_next)

SCHEDULE(dynamic)
SCHEDULE(guided)
SCHEDULE(nonmonotonic_dynamic)
SCHEDULE(nonmonotonic_guided)

#define LOCK(take, give, parameters, arguments, lock)                              \
  CALL(take);                                                                      \
  void take parameters {                                                           \
    UNTIL_RETURN(leave_scope) bool is_entered = self.teams > 0 && ENTER(take);     \
    REAL(take) arguments;                                                          \
    if (is_entered) NOTE(ACQUIRE, HANDLE(lock), true);                             \
  }                                                                                \
  CALL(give);                                                                      \
  void give parameters {                                                           \
    UNTIL_RETURN(leave_scope) bool is_entered = self.teams > 0 && ENTER(give);     \
    if (is_entered) NOTE(RELEASE, HANDLE(lock), true);                             \
    REAL(give) arguments;                                                          \
  }

LOCK(GOMP_critical_start, GOMP_critical_end, (void), (), 1)
LOCK(GOMP_critical_name_start, GOMP_critical_name_end, (void **name), (name), name)
LOCK(GOMP_ordered_start, GOMP_ordered_end, (void), (), 2)
LOCK(omp_set_lock, omp_unset_lock, (void *lock), (lock), lock)
LOCK(omp_set_lock_, omp_unset_lock_, (void *lock), (lock), lock)
