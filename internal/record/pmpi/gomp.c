/* OpenMP as GCC compiles it. Its runtime has no interface for tools, so the calls into it are caught. */
#include "gomp.h"
#include "loops.h"

struct team {
  void *reductions; /* GOMP_parallel_reductions reads this from the start of the data. */
  void (*function)(void *);
  void *data;
  const void *runtime;
  uint64_t name; /* 0 if it is not recorded */
  struct combined_loop loop;
};

NAMED_CALL(region_end, "GOMP_parallel (barrier)");

int omp_get_thread_num(void);
CALL(omp_get_thread_num);

/* Each member then waits within the runtime for the others, and runs the tasks that are left. */
static void run_member(void *given) {
  const struct team team = *(struct team *)given;
  self.runtime = team.runtime;
  if (team.name) begin_member(team.name, (unsigned)REAL_FOR(omp_get_thread_num, team.runtime)());
  if (team.name && team.loop.exists) begin_gomp_loop(team.loop.schedule, team.loop.all, false, team.runtime);
  team.function(team.data);
  if (!team.name) return;
  begin_team_wait(&call_region_end, (const char *)team.function + 1);
  end_member();
}

static struct team begin_region(void (*function)(void *), void *data, unsigned threads, const void *runtime, const void *from) {
  return (struct team){NULL, function, data, runtime, fork_team(threads, function, from), {0}};
}

static void end_region(const struct team *team, const void *outer_runtime) {
  self.runtime = outer_runtime;
  if (team->name) join_team(team->name);
}

#define PARALLEL(name, parameters, arguments, combined)                                  \
  CALL(name);                                                                            \
  void name(void (*function)(void *), void *data, unsigned threads, SPREAD parameters) { \
    __typeof__(&name) real = REAL_FOR(name, function);                                   \
    const void *outer_runtime = self.runtime;                                            \
    struct team team = begin_region(function, data, threads, real, CALLER);              \
    team.loop = (struct combined_loop){SPREAD combined};                                 \
    real(run_member, &team, threads, SPREAD arguments);                                  \
    end_region(&team, outer_runtime);                                                    \
  }
#define CHUNKED(name, schedule)                                                                               \
  PARALLEL(name, (long from, long to, long step, long chunk, unsigned flags), (from, to, step, chunk, flags), \
           (true, schedule, signed_iterations(from, to, step)))
#define BY_SETTING(name)                                                                   \
  PARALLEL(name, (long from, long to, long step, unsigned flags), (from, to, step, flags), \
           (true, RUNTIME_SCHEDULE, signed_iterations(from, to, step)))

PARALLEL(GOMP_parallel, (unsigned flags), (flags), (0))
PARALLEL(GOMP_parallel_sections, (unsigned count, unsigned flags), (count, flags), (0))
CHUNKED(GOMP_parallel_loop_static, STATIC_SCHEDULE)
CHUNKED(GOMP_parallel_loop_dynamic, DYNAMIC_SCHEDULE)
CHUNKED(GOMP_parallel_loop_guided, GUIDED_SCHEDULE)
CHUNKED(GOMP_parallel_loop_nonmonotonic_dynamic, DYNAMIC_SCHEDULE)
CHUNKED(GOMP_parallel_loop_nonmonotonic_guided, GUIDED_SCHEDULE)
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

TEAM_WAIT(void, GOMP_barrier, (void), ())
TEAM_WAIT(void, GOMP_loop_end, (void), ())
TEAM_WAIT(void, GOMP_sections_end, (void), ())
TEAM_WAIT(bool, GOMP_barrier_cancel, (void), ())
TEAM_WAIT(bool, GOMP_loop_end_cancel, (void), ())
TEAM_WAIT(bool, GOMP_sections_end_cancel, (void), ())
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
