/* OpenMP's tasks, and the waits in which they run, through the interface for tools. */
#include "ompt.h"
#include "tasks.h"

enum { SYNC_EXPLICIT_BARRIER = 3, SYNC_TASKWAIT = 5, SYNC_TASKGROUP = 6 };
enum {
  TASK_IS_EXPLICIT = 4,
  TASK_IS_WAIT = 0x10, /* It stands for a wait with dependences. */
  TASK_IS_UNDEFERRED = 0x08000000,
  TASK_IS_UNTIED = 0x10000000,
  TASK_IS_FINAL = 0x20000000,
};
enum { STATUS_YIELD = 2, STATUS_DETACH = 4, STATUS_LATE_FULFILL = 6, STATUS_SWITCH = 7, STATUS_WAIT_COMPLETE = 8 };
enum { DEPEND_IN = 1, DEPEND_MUTEXINOUTSET = 4, DEPEND_INOUTSET = 7 };

/* An explicit task's word has these flags, then how it runs, and above that its name. */
enum { IS_FOLLOWED = IS_MEMBER << 1, IS_RUNNING = IS_MEMBER << 2, MANNER_SHIFT = 3, NAME_SHIFT = 6 };

static uint64_t name_in(const uint64_t *task) { return task ? *task >> NAME_SHIFT : 0; }
static unsigned manner_in(const uint64_t *task) { return *task % (1 << NAME_SHIFT) >> MANNER_SHIFT; }

NAMED_CALL(explicit_barrier, "omp barrier");
NAMED_CALL(implicit_barrier, "omp implicit barrier");
NAMED_CALL(taskwait, "omp taskwait");
NAMED_CALL(taskgroup, "omp taskgroup");
NAMED_CALL(task, "omp task");

static void on_region(int kind, int endpoint, uint64_t *region, uint64_t *task, const void *from) {
  (void)region, (void)task, (void)from;
  if (kind == SYNC_TASKGROUP && endpoint == SCOPE_BEGIN) begin_task_group();
}

/* The task's word can only be read here: for some waits the runtime hands over a copy. */
static void on_wait(int kind, int endpoint, uint64_t *region, uint64_t *task, const void *from) {
  (void)region;
  if (endpoint != SCOPE_BEGIN) {
    return_to_task(name_in(task));
    end_team_wait(&self.waits_in_team);
  } else if (kind == SYNC_TASKWAIT) {
    begin_task_wait(&call_taskwait, AWAITS_CHILDREN, from);
  } else if (kind == SYNC_TASKGROUP) {
    begin_task_wait(&call_taskgroup, AWAITS_GROUP, from);
  } else {
    begin_team_wait(kind == SYNC_EXPLICIT_BARRIER ? &call_explicit_barrier : &call_implicit_barrier, from);
  }
}

int omp_get_num_threads(void);
CALL(omp_get_num_threads);

/* In a team of one, every task is reported as undeferred. More threads would share all that the program does not mark so. */
static bool is_included(int flags, const void *runtime) {
  return self.tasks.is_next_included || (flags & TASK_IS_UNDEFERRED && REAL_FOR(omp_get_num_threads, runtime)() > 1);
}

static void on_task_create(uint64_t *parent, const void *frame, uint64_t *task, int flags, int has_dependences, const void *from) {
  (void)parent, (void)frame, (void)has_dependences;
  if (flags & TASK_IS_WAIT) {
    *task = begin_task_wait(&call_taskwait, AWAITS_DEPENDENCES, from) ? IS_RUNNING : 0;
    return;
  }
  if (!(flags & TASK_IS_EXPLICIT) || !notes_tasks()) return;

  uint64_t manner = flags & TASK_IS_FINAL ? FINAL : 0;
  uint64_t name = 0;
  if (is_included(flags, CALLER)) {
    manner |= INCLUDED;
  } else if (step_inside()) {
    manner |= flags & TASK_IS_UNTIED ? UNTIED : 0;
    name = create_task(&call_task, self.tasks.function, self.tasks.is_next_fitted ? FITS_TEAM : 0, from);
    step_outside();
  }
  self.tasks.is_next_fitted = false;
  *task = name << NAME_SHIFT | manner << MANNER_SHIFT | IS_FOLLOWED;
}

struct dependence {
  const void *address;
  int kind;
};

static enum access access_of(int kind) {
  switch (kind) {
  case DEPEND_IN: return READS;
  case DEPEND_MUTEXINOUTSET: return WRITES_IN_ANY_ORDER;
  case DEPEND_INOUTSET: return WRITES_TOGETHER;
  default: return WRITES;
  }
}

/* This also comes for the iterations of an ordered loop, whose task has no name. */
static void on_dependences(uint64_t *task, const struct dependence *list, int count) {
  bool is_wait = *task == IS_RUNNING && self.waits_in_team;
  if (count <= 0 || (!is_wait && (name_in(task) == 0 || !step_inside()))) return;
  begin_dependences((size_t)count);
  for (int i = 0; i < count; i++) put_dependence(list[i].address, access_of(list[i].kind));
  end_record();
  if (!is_wait) step_outside();
}

static void stop_task(uint64_t *task, bool is_complete) {
  if (!(*task & IS_RUNNING) || !is_running(name_in(task))) return;
  *task &= ~(uint64_t)IS_RUNNING;
  end_task(is_complete);
}

/* A switch is to a task that begins or goes on, or else back from an untied one that has stopped.
 * A task whose word is 0 is not followed: it is within a final one, or gomp_tasks.c has it. */
static void on_task_schedule(uint64_t *prior, int status, uint64_t *next) {
  if (status == STATUS_WAIT_COMPLETE) end_team_wait(&self.waits_in_team);
  if (status == STATUS_DETACH && name_in(prior) != 0) detach_task(name_in(prior));
  if (status == STATUS_LATE_FULFILL && name_in(prior) != 0) fulfill_event(name_in(prior), NULL);
  if (!prior || !next) return;
  bool is_switch = status == STATUS_SWITCH || status == STATUS_YIELD;
  if (is_switch && (*next & (IS_FOLLOWED | IS_RUNNING)) == IS_FOLLOWED) {
    return_to_task(name_in(prior));
    *next |= IS_RUNNING;
    self.tasks.function = NULL;
    begin_task(name_in(next), manner_in(next));
  } else if (!is_switch || *next != 0) {
    stop_task(prior, !is_switch);
  }
}

void watch_tasks(callback_setter *set_callback) {
  set_callback(SYNC_REGION, on_region);
  set_callback(SYNC_REGION_WAIT, on_wait);
  set_callback(TASK_CREATE, on_task_create);
  set_callback(DEPENDENCES, on_dependences);
  set_callback(TASK_SCHEDULE, on_task_schedule);
}

/* The interface tells neither a task's function nor its clauses. LLVM's own entry points do. */
CALL(__kmpc_omp_task_alloc);
void *__kmpc_omp_task_alloc(word place, word thread, word flags, word size, word shared_size, const void *function) {
  self.tasks.function = function;
  return REAL_FOR(__kmpc_omp_task_alloc, CALLER)(place, thread, flags, size, shared_size, function);
}

CALL(__kmpc_omp_task_begin_if0);
void __kmpc_omp_task_begin_if0(word place, word thread, word task) {
  self.tasks.is_next_included = true;
  REAL_FOR(__kmpc_omp_task_begin_if0, CALLER)(place, thread, task);
  self.tasks.is_next_included = false;
}

CALL(__kmpc_taskloop);
void __kmpc_taskloop(word place, word thread, word task, word may_defer, word first, word last, word step, word has_no_group,
                     int sizing_clause, word size, word copy) {
  self.tasks.is_next_fitted = sizing_clause == 0;
  REAL_FOR(__kmpc_taskloop, CALLER)(place, thread, task, may_defer, first, last, step, has_no_group, sizing_clause, size, copy);
  self.tasks.is_next_fitted = false;
}
