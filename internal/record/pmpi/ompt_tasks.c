/* OpenMP's tasks, and the waits in which they run, through the interface for tools. */
#include "ompt.h"

enum { SYNC_EXPLICIT_BARRIER = 3, SYNC_TASKWAIT = 5, SYNC_TASKGROUP = 6 };
enum { TASK_IS_EXPLICIT = 4 };

NAMED_CALL(explicit_barrier, "omp barrier");
NAMED_CALL(implicit_barrier, "omp implicit barrier");
NAMED_CALL(taskwait, "omp taskwait");
NAMED_CALL(taskgroup, "omp taskgroup");
NAMED_CALL(task, "omp task");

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

void watch_tasks(callback_setter *set_callback) {
  set_callback(SYNC_REGION_WAIT, on_wait);
  set_callback(TASK_CREATE, on_task_create);
  set_callback(TASK_SCHEDULE, on_task_schedule);
}
