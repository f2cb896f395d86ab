/* OpenMP's tasks as GCC compiles them. The runtime tells nobody which task it runs, so each gets an envelope that says so. */
#include "gomp.h"
#include "tasks.h"

#include <alloca.h>
#include <string.h>

/* The flags of GOMP_task and GOMP_taskloop */
enum {
  IS_FINAL = 1 << 1,
  HAS_DEPENDENCES = 1 << 3,
  HAS_PRIORITY = 1 << 4,
  COUNTS_UP = 1 << 8,
  HAS_GRAIN_SIZE = 1 << 9,
  MAY_DEFER_LOOP = 1 << 10,
  HAS_NO_GROUP = 1 << 11,
  HAS_REDUCTION = 1 << 12,
  IS_DETACHED = 1 << 13,
};
#define QUEUED_BY_THREAD 64 /* The runtime holds no more tasks than this. */

typedef void task_function(void *data);
typedef void copy_function(void *to, void *from);

/* envelope stands before a task's data, and the runtime takes the two for that. */
struct envelope {
  /* The runtime itself uses these: for a loop's bounds and its reductions, or for the event of a detached task. */
  word first_words[3];
  task_function *function;
  copy_function *copy; /* NULL if the data is copied as bytes */
  void *original;      /* from which `copy` is to copy */
  uint64_t name;
  uint32_t offset;     /* of the data */
  uint8_t words_set;   /* by the runtime, and meant for the data */
  uint8_t manner;
  bool is_detached;
  bool awaits_dependences; /* It is included, and its parent waits until it starts. */
};

static void *data_of(struct envelope *envelope) { return (char *)envelope + envelope->offset; }

static void end_enveloped_task(const bool *interrupts) {
  end_task(true);
  self.teams -= *interrupts;
}

static void run_task(void *given) {
  struct envelope *envelope = given;
  memcpy(data_of(envelope), envelope->first_words, envelope->words_set * sizeof(word));
  end_team_wait(&envelope->awaits_dependences);
  UNTIL_RETURN(end_enveloped_task) bool interrupts = self.waits_in_team;
  self.teams += interrupts; /* In the wait at a region's end, the thread has left its team already. */
  begin_task(envelope->name, envelope->manner);
  if (envelope->is_detached) detach_task(envelope->first_words[0]);
  envelope->function(data_of(envelope));
}

static void copy_task(void *to, void *from) {
  struct envelope *copied = to;
  *copied = *(struct envelope *)from;
  bool has_event = copied->words_set == 1; /* The program's function puts that where it belongs. */
  if (has_event) {
    memcpy(copied->original, copied->first_words, sizeof(word));
    copied->words_set = 0;
  }
  copied->copy(data_of(copied), copied->original);
  copied->original = data_of(copied);
}

/* task is what the program hands to the runtime, or what the recorder does in its place. */
struct task {
  task_function *function;
  void *data;
  copy_function *copy;
  size_t size, alignment;
};
#define TASK_PARAMETERS task_function *function, void *data, copy_function *copy, size_t size, size_t alignment
#define SPREAD_TASK(task) (task).function, (task).data, (task).copy, (task).size, (task).alignment

static size_t round_up(size_t number, size_t alignment) { return (number + alignment - 1) & -alignment; }

/* room_for is enough at any address. A function that copies the data reads it from where it is. */
static size_t room_for(const struct task *task) {
  return sizeof(struct envelope) + 2 * task->alignment + (task->copy ? 0 : task->size);
}

/* wrap makes the task's data an envelope, in room that is aligned as for any type. */
static struct envelope *wrap(struct task *task, void *room, unsigned flags) {
  size_t alignment = task->alignment > sizeof(word) ? task->alignment : sizeof(word);
  struct envelope *envelope = (struct envelope *)round_up((word)room, alignment);
  *envelope = (struct envelope){
      .function = task->function,
      .copy = task->copy,
      .original = task->data,
      .offset = (uint32_t)round_up(sizeof *envelope, alignment),
      .manner = flags & IS_FINAL ? FINAL : 0,
  };
  if (!task->copy && task->size > 0) memcpy(data_of(envelope), task->data, task->size);
  *task = (struct task){run_task, envelope, task->copy ? copy_task : NULL, envelope->offset + task->size, alignment};
  return envelope;
}

/* The runtime keeps tasks with mutexinoutset in the order of their creation. */
static enum access access_of_object(word kind) {
  enum { IN = 1, INOUTSET = 5 };
  return kind == IN ? READS : kind == INOUTSET ? WRITES_TOGETHER : WRITES;
}

/* A list begins with counts: of all and of those written, or else 0, all, written, mutexinoutset and read. The addresses
 * follow in that order, and then the objects of depobj, each of which is an address and a kind. */
static void note_dependences(void **list) {
  const word *counts = (const word *)list;
  bool is_long = counts[0] == 0;
  word all = counts[is_long];
  word written = is_long ? counts[2] + counts[3] : counts[1];
  word plain = is_long ? written + counts[4] : all;
  void **items = list + (is_long ? 5 : 2);
  begin_dependences(all);
  for (word i = 0; i < plain; i++) put_dependence(items[i], i < written ? WRITES : READS);
  for (word i = plain; i < all; i++) put_dependence(((void **)items[i])[0], access_of_object(((word *)items[i])[1]));
  end_record();
}

static bool is_empty(void **list) { return !list[0] && !list[1]; }

int omp_get_max_task_priority(void);
int omp_get_num_threads(void);
CALL(omp_get_max_task_priority);
CALL(omp_get_num_threads);

static uint64_t traits_of(int priority, const void *runtime) {
  int most = priority > 0 ? REAL_FOR(omp_get_max_task_priority, runtime)() : 0;
  return SHARED_QUEUE | (uint64_t)(priority > 0 && priority < most ? priority : most) << TASK_PRIORITY_SHIFT;
}

CALL(GOMP_taskwait_depend);
static bool await_dependences(void **list, const void *from) {
  if (is_empty(list) || !begin_task_wait(&call_GOMP_taskwait_depend, AWAITS_DEPENDENCES, from)) return false;
  note_dependences(list);
  return true;
}

/* Older compilers pass fewer words, and the flags then say that there are no more. */
CALL(GOMP_task);
void GOMP_task(TASK_PARAMETERS, bool may_defer, unsigned flags, void **list, int priority, void *event) {
  __typeof__(&GOMP_task) real = RUNTIME(GOMP_task);
  struct task task = {function, data, copy, size, alignment};
  if (!notes_tasks()) return real(SPREAD_TASK(task), may_defer, flags, list, priority, event);

  struct envelope *envelope = wrap(&task, alloca(room_for(&task)), flags);
  envelope->is_detached = flags & IS_DETACHED;
  envelope->words_set = envelope->is_detached && data;
  bool has_dependences = flags & HAS_DEPENDENCES && !is_empty(list);
  UNTIL_RETURN(end_team_wait) bool waits = !may_defer && has_dependences && await_dependences(list, CALLER);
  UNTIL_RETURN(return_from_runtime) bool creates = may_defer && step_inside();
  envelope->awaits_dependences = waits;
  if (!may_defer) envelope->manner |= INCLUDED;
  if (creates) {
    envelope->name = create_task(&call_GOMP_task, function, traits_of(flags & HAS_PRIORITY ? priority : 0, real), CALLER);
    if (has_dependences) note_dependences(list);
    stay_in_runtime(has_dependences); /* With a full queue, it waits for those and then runs the task. */
  }
  real(SPREAD_TASK(task), may_defer, flags, list, priority, event);
}

/* is_serial reports whether the runtime leaves all of a loop to this thread, as it does with one that its queue cannot hold. */
static bool is_serial(unsigned flags, word tasks_or_grain, word distance, word stride, const void *runtime) {
  word iterations = stride > 0 ? (distance + stride - 1) / stride : 0;
  word tasks = tasks_or_grain < iterations ? tasks_or_grain : iterations;
  if (flags & HAS_GRAIN_SIZE && tasks_or_grain > 0) tasks = iterations / tasks_or_grain;
  return !(flags & MAY_DEFER_LOOP) || tasks > QUEUED_BY_THREAD * (word)REAL_FOR(omp_get_num_threads, runtime)();
}

/* Both kinds of loop have counters of one word. Unless told not to, a loop waits for its tasks as a group. */
typedef void task_loop(TASK_PARAMETERS, unsigned flags, word tasks, int priority, word first, word end, word step);

static void create_loop(task_loop *real, const struct call *call, const void *from, struct task task, unsigned flags, word tasks,
                        int priority, word first, word end, word step) {
  bool counts_up = flags & COUNTS_UP;
  if (!notes_tasks() || is_serial(flags, tasks, counts_up ? end - first : first - end, counts_up ? step : -step, real)) {
    return real(SPREAD_TASK(task), flags, tasks, priority, first, end, step);
  }
  struct envelope *envelope = wrap(&task, alloca(room_for(&task)), flags);
  envelope->words_set = 2;
  if (flags & HAS_REDUCTION) envelope->first_words[2] = ((const word *)envelope->original)[2];

  bool is_group = !(flags & HAS_NO_GROUP);
  if (is_group) begin_task_group();
  uint64_t traits = traits_of(priority, real) | MANY_TASKS | (tasks == 0 ? FITS_TEAM : 0);
  bool creates = step_inside();
  if (creates) envelope->name = create_task(&call_GOMP_task, envelope->function, traits, from);
  if (creates && is_group) step_outside();
  UNTIL_RETURN(return_from_runtime) bool stays = creates && !is_group;
  if (stays) stay_in_runtime(false);
  UNTIL_RETURN(end_team_wait) bool waits __attribute__((unused)) = is_group && begin_task_wait(call, AWAITS_GROUP, from);
  real(SPREAD_TASK(task), flags, tasks, priority, first, end, step);
}

#define TASK_LOOP(name)                                                                                    \
  CALL(name);                                                                                              \
  void name(TASK_PARAMETERS, unsigned flags, word tasks, int priority, word first, word end, word step) {  \
    struct task task = {function, data, copy, size, alignment};                                            \
    create_loop(RUNTIME(name), &call_##name, CALLER, task, flags, tasks, priority, first, end, step);      \
  }

TASK_LOOP(GOMP_taskloop)
TASK_LOOP(GOMP_taskloop_ull)

CALL(GOMP_taskgroup_start);
void GOMP_taskgroup_start(void) {
  begin_task_group();
  bool is_inside = step_inside(); /* A runtime that also has OMPT would report the group again. */
  RUNTIME(GOMP_taskgroup_start)();
  if (is_inside) step_outside();
}

#define TASK_WAIT(name, awaited)                                                                                     \
  CALL(name);                                                                                                        \
  void name(void) {                                                                                                  \
    UNTIL_RETURN(end_team_wait) bool waits __attribute__((unused)) = begin_task_wait(&call_##name, awaited, CALLER); \
    RUNTIME(name)();                                                                                                 \
  }

TASK_WAIT(GOMP_taskwait, AWAITS_CHILDREN)
TASK_WAIT(GOMP_taskgroup_end, AWAITS_GROUP)

void GOMP_taskwait_depend(void **list) {
  UNTIL_RETURN(end_team_wait) bool waits __attribute__((unused)) = await_dependences(list, CALLER);
  RUNTIME(GOMP_taskwait_depend)(list);
}

/* A runtime that also has OMPT reports the same under another number, of which the archive takes the one that it knows. */
CALL(omp_fulfill_event);
void omp_fulfill_event(word event) {
  fulfill_event(event, CALLER);
  RUNTIME(omp_fulfill_event)(event);
}

CALL(omp_fulfill_event_);
void omp_fulfill_event_(word event) {
  fulfill_event(event, CALLER);
  RUNTIME(omp_fulfill_event_)(event);
}
