/* OpenMP as Clang, Intel's and Cray's compilers have it, through the standard's interface for tools.
 * Its numbers and types are written out here, since the compiler of the recorder need not have omp-tools.h. */
#include "recorder.h"

#include <stdlib.h>

enum event {
  PARALLEL_BEGIN = 3,
  PARALLEL_END = 4,
  TASK_CREATE = 5,
  TASK_SCHEDULE = 6,
  IMPLICIT_TASK = 7,
  SYNC_REGION_WAIT = 16,
  MUTEX_RELEASED = 17,
  MUTEX_ACQUIRE = 26,
  MUTEX_ACQUIRED = 27,
};
enum { SCOPE_BEGIN = 1 };
enum { SYNC_EXPLICIT_BARRIER = 3, SYNC_TASKWAIT = 5, SYNC_TASKGROUP = 6 };
enum { MUTEX_CRITICAL = 5, MUTEX_ORDERED = 7 };
enum { TASK_IS_EXPLICIT = 4 };

/* The runtime keeps a word for the tool with each region and task. A region's is its team's name. A task's has these flags,
 * and above them the address at which it was created. */
enum { IS_WAITING = 1, IS_MEMBER = 2, FLAG_BITS = 2 };

NAMED_CALL(explicit_barrier, "omp barrier");
NAMED_CALL(implicit_barrier, "omp implicit barrier");
NAMED_CALL(taskwait, "omp taskwait");
NAMED_CALL(taskgroup, "omp taskgroup");
NAMED_CALL(task, "omp task");
NAMED_CALL(critical, "omp critical");
NAMED_CALL(ordered, "omp ordered");
NAMED_CALL(dynamic_loop, "omp dynamic loop");

/* The runtime gives only return addresses, so a region or task is known by the function that has it. */
static const void *within_call(const void *from) { return from ? (const char *)from - 1 : NULL; }

static void on_parallel_begin(uint64_t *task, const void *frame, uint64_t *region, unsigned threads, int flags, const void *from) {
  (void)task, (void)frame, (void)flags;
  *region = fork_team(threads, within_call(from), from);
  self.forked_team = *region;
}

static void on_parallel_end(uint64_t *region, uint64_t *task, int flags, const void *from) {
  (void)task, (void)flags, (void)from;
  if (*region) join_team(*region);
}

static void on_implicit_task(int endpoint, uint64_t *region, uint64_t *task, unsigned threads, unsigned index, int flags) {
  (void)threads, (void)index, (void)flags;
  if (!task) return;
  if (endpoint == SCOPE_BEGIN) {
    /* For a league of one team, LLVM's runtime names the wrong region. But a master's first task is of its own fork. */
    uint64_t team = self.forked_team || !region ? self.forked_team : *region;
    self.forked_team = 0;
    *task = team ? IS_MEMBER : 0;
    if (team) begin_member(team);
  } else if (*task & IS_MEMBER) {
    end_member();
  }
}

static const struct call *call_of_wait(int kind) {
  switch (kind) {
  case SYNC_EXPLICIT_BARRIER: return &call_explicit_barrier;
  case SYNC_TASKWAIT: return &call_taskwait;
  case SYNC_TASKGROUP: return &call_taskgroup;
  default: return &call_implicit_barrier;
  }
}

/* The task's word is of no use here: for some waits the runtime hands over only a copy. */
static void on_wait(int kind, int endpoint, uint64_t *region, uint64_t *task, const void *from) {
  (void)region, (void)task;
  if (endpoint == SCOPE_BEGIN) {
    begin_team_wait(call_of_wait(kind), from);
  } else {
    end_team_wait(&self.waits_in_team);
  }
}

static void on_task_create(uint64_t *parent, const void *frame, uint64_t *task, int flags, int has_dependences, const void *from) {
  (void)parent, (void)frame, (void)has_dependences;
  if (!(flags & TASK_IS_EXPLICIT)) return;
  *task = HANDLE(within_call(from)) << FLAG_BITS;
  note_first(&self.has_noted_tasks, &call_task, from);
}

/* A wait is interrupted when the thread turns from the task that waits, and goes on when it turns back to that. */
static void on_task_schedule(uint64_t *prior, int status, uint64_t *next) {
  (void)status;
  if (!prior || !next) return;
  if (begin_task((const void *)(uintptr_t)(*next >> FLAG_BITS))) *prior |= IS_WAITING;
  bool is_back_in_wait = *next & IS_WAITING;
  *next &= ~(uint64_t)IS_WAITING;
  end_task(&is_back_in_wait);
}

/* Plain locks are caught as calls, in gomp.c: for those, a failed test would look like a wait without an end. */
static bool is_section(int kind) { return self.teams > 0 && (kind == MUTEX_CRITICAL || kind == MUTEX_ORDERED); }

static void on_acquire(int kind, unsigned hint, unsigned implementation, uint64_t lock, const void *from) {
  (void)hint, (void)implementation, (void)lock;
  if (is_section(kind)) self.is_taking_lock = enter(kind == MUTEX_ORDERED ? &call_ordered : &call_critical, from);
}

static void on_acquired(int kind, uint64_t lock, const void *from) {
  (void)from;
  if (!is_section(kind) || !self.is_taking_lock) return;
  self.is_taking_lock = false;
  NOTE(ACQUIRE, lock, OMPT_LOCK);
  leave();
}

static void on_released(int kind, uint64_t lock, const void *from) {
  (void)from;
  if (!is_section(kind) || !step_inside()) return;
  NOTE(RELEASE, lock, OMPT_LOCK);
  step_outside();
}

static int initialize(void *(*look_up)(const char *name), int device, uint64_t *tool) {
  (void)device, (void)tool;
  const struct {
    enum event event;
    void *callback;
  } callbacks[] = {
      {PARALLEL_BEGIN, on_parallel_begin}, {PARALLEL_END, on_parallel_end}, {IMPLICIT_TASK, on_implicit_task},
      {SYNC_REGION_WAIT, on_wait},         {TASK_CREATE, on_task_create},   {TASK_SCHEDULE, on_task_schedule},
      {MUTEX_ACQUIRE, on_acquire},         {MUTEX_ACQUIRED, on_acquired},   {MUTEX_RELEASED, on_released},
  };
  int (*set_callback)(enum event, void *) = look_up("ompt_set_callback");
  for (size_t i = 0; set_callback && i < COUNT_OF(callbacks); i++) set_callback(callbacks[i].event, callbacks[i].callback);
  return set_callback != NULL;
}

static void finalize(uint64_t *tool) { (void)tool; }

struct tool {
  __typeof__(&initialize) initialize;
  __typeof__(&finalize) finalize;
  uint64_t data;
};

/* A runtime takes only one tool, so any that the program has or names goes first. ThreadSanitizer loads its own. */
CALL(ompt_start_tool);
struct tool *ompt_start_tool(unsigned version, const char *runtime) {
  static struct tool recorder = {initialize, finalize, 0};
  __typeof__(&ompt_start_tool) next = next_definition(&call_ompt_start_tool, CALLER).address;
  struct tool *other = next ? next(version, runtime) : NULL;
  const char *named = getenv("OMP_TOOL_LIBRARIES");
  bool is_wanted_elsewhere = other || (named && *named) || has_thread_sanitizer;
  return process && !is_wanted_elsewhere ? &recorder : other;
}

/* Before version 19, LLVM's runtime does not tell a tool how a loop is scheduled. Its own entry points do.
 * An ordered loop goes through them even if it is static. The schedule's upper bits are modifiers. */
static bool is_static(word schedule) {
  enum { ORDERED_STATIC_CHUNKED = 65, ORDERED_STATIC = 66 };
  return (uint16_t)schedule == ORDERED_STATIC_CHUNKED || (uint16_t)schedule == ORDERED_STATIC;
}

#define DYNAMIC(name)                                                                            \
  CALL(name);                                                                                    \
  void name(word place, word thread, word schedule, word from, word to, word step, word chunk) { \
    if (!is_static(schedule)) note_first(&self.has_noted_loops, &call_dynamic_loop, CALLER);     \
    REAL_FOR(name, CALLER)(place, thread, schedule, from, to, step, chunk);                      \
  }

DYNAMIC(__kmpc_dispatch_init_4)
DYNAMIC(__kmpc_dispatch_init_4u)
DYNAMIC(__kmpc_dispatch_init_8)
DYNAMIC(__kmpc_dispatch_init_8u)
