/* OpenMP as Clang, Intel's and Cray's compilers have it, through the standard's interface for tools. */
#include "ompt.h"

#include <stdlib.h>

enum { MUTEX_CRITICAL = 5, MUTEX_ORDERED = 7 };

NAMED_CALL(critical, "omp critical");
NAMED_CALL(ordered, "omp ordered");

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
  (void)threads, (void)flags;
  if (!task) return;
  if (endpoint == SCOPE_BEGIN) {
    /* For a league of one team, LLVM's runtime names the wrong region. But a master's first task is of its own fork. */
    uint64_t team = self.forked_team || !region ? self.forked_team : *region;
    self.forked_team = 0;
    *task = team ? IS_MEMBER : 0;
    if (team) begin_member(team, index);
  } else if (*task & IS_MEMBER) {
    end_member();
  }
}

/* Plain locks are caught as calls, in gomp_locks.c: for those, a failed test would look like a wait without an end.
 * So are critical sections, in kmp_locks.c, unless the runtime has other entry points or is linked statically. */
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
  callback_setter *set_callback = look_up("ompt_set_callback");
  if (!set_callback) return false;
  set_callback(PARALLEL_BEGIN, on_parallel_begin);
  set_callback(PARALLEL_END, on_parallel_end);
  set_callback(IMPLICIT_TASK, on_implicit_task);
  set_callback(MUTEX_ACQUIRE, on_acquire);
  set_callback(MUTEX_ACQUIRED, on_acquired);
  set_callback(MUTEX_RELEASED, on_released);
  watch_tasks(set_callback);
  return true;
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
