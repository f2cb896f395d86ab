/* OpenMP's tasks, whichever runtime reports them: gomp_tasks.c or ompt_tasks.c.
 *
 * A task has a record of its creation, and one at each end of its run. Two things keep recursive programs from writing many
 * millions. A task that is part of its parent's code has none, unless it creates others. And where a short task has run all
 * its descendants itself, their records are taken back, so that they count as its code. */
#include "tasks.h"

#include <sys/mman.h>

#define DEEPEST_TASK 65536 /* A stack of the usual 8 MB has no room for more. */
#define SERIAL_BITS 40     /* of a task's name. The thread's number is above them. */

/* Within a task the stack is rarely the same twice, and unwinding it takes microseconds. So that is done at most this often. */
#define UNWIND_NANOSECONDS 100000

/* A task counts as short up to a length that grows with each task that the thread has kept. So a run with few keeps all, and
 * 10 s of tiny ones leave some 20,000. Both values are judgements. */
#define SHORT_NANOSECONDS_BY_TASK 100
#define MOST_SHORT_NANOSECONDS 1000000

/* task_frame is a task that the thread is running, or has interrupted for another. */
struct task_frame {
  uint64_t name;
  uint64_t began;
  uint64_t position;    /* in the spool, behind the record of its start */
  uint64_t made_before; /* tasks, by this thread */
  unsigned teams;       /* that the thread is in */
  uint8_t manner;
  bool is_noted;
  bool has_children; /* since its latest wait for them */
  /* What it has interrupted */
  bool was_waiting, was_creating, was_paused, was_in_runtime;
};

/* current_frame returns NULL while the thread runs its own part of a team. */
static struct task_frame *current_frame(void) {
  struct task_frame *frame = self.tasks.depth > 0 ? &self.tasks.frames[self.tasks.depth - 1] : NULL;
  return frame && frame->teams == self.teams ? frame : NULL;
}

/* notes_tasks reports whether a task that is created now may have a record. */
bool notes_tasks(void) {
  const struct task_frame *frame = current_frame();
  return self.teams > 0 && !self.is_inside && !(frame && frame->manner & FINAL);
}

static uint64_t time_of_record(void) {
  self.tasks.latest = now();
  return self.tasks.latest;
}

/* Samples go on there, since the time of a call whose record is taken back must not pass for the program's. */
static void set_in_runtime(bool is_in_runtime) {
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  self.tasks.is_in_runtime = is_in_runtime;
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
}

/* become_parent gives an included task its record, since a wait in it is only for its own children. */
static void become_parent(uint64_t time) {
  struct task_frame *frame = current_frame();
  if (!frame) return;
  if (!frame->is_noted) note(TASK_SCOPE, time, VALUES(INCLUDED_BEGINS));
  frame->is_noted = true;
  frame->has_children = true;
}

/* begin_call returns the place of a call of the runtime, whose time is then in `latest`. */
static struct place begin_call(const void *from) {
  uint64_t before = self.tasks.latest;
  uint64_t time = time_of_record();
  account(time);
  bool may_unwind = !current_frame() || time - before > UNWIND_NANOSECONDS;
  return may_unwind ? place_of_call(from, time) : (struct place){HANDLE(from), 0};
}

static uint64_t name_of_serial(uint64_t serial) { return (uint64_t)self.number << SERIAL_BITS | serial; }

/* create_task returns the task's name, which is never 0. The thread must be inside the recorder. */
uint64_t create_task(const struct call *call, const void *function, uint64_t traits, const void *from) {
  struct place place = begin_call(from);
  uint64_t name = name_of_serial(++self.tasks.made);
  become_parent(self.tasks.latest);
  note_place(TASK_MADE, self.tasks.latest, VALUES(name, traits | number_of(call) << TASK_CALL_SHIFT, HANDLE(function)), place);
  return name;
}

/* stay_in_runtime keeps the thread inside the recorder for the rest of a call that creates tasks, and may run some. */
void stay_in_runtime(bool may_wait) {
  if (may_wait) pause_code(self.tasks.latest);
  self.tasks.is_creating = true;
  set_in_runtime(true);
}

void return_from_runtime(const bool *has_stayed) {
  if (!*has_stayed || !self.tasks.is_creating) return;
  set_in_runtime(false);
  self.tasks.is_creating = false;
  if (self.paused_at) resume_code(now());
  step_outside();
}

/* begin_dependences is for the creation or the wait that was noted last. So many of put_dependence must follow, and end_record. */
void begin_dependences(size_t count) {
  set_in_runtime(false);
  begin_record(TASK_DEPEND, self.tasks.latest, count);
}

void put_dependence(const void *address, enum access access) { put(HANDLE(address) << ACCESS_BITS | access); }

void begin_task_group(void) {
  if (!notes_tasks() || !step_inside()) return;
  uint64_t time = time_of_record();
  become_parent(time);
  note(TASK_SCOPE, time, VALUES(GROUP_BEGINS));
  step_outside();
}

/* begin_task_wait is like begin_team_wait. It notes none in a task that has nothing to wait for. */
bool begin_task_wait(const struct call *call, enum task_scope awaited, const void *from) {
  struct task_frame *frame = current_frame();
  bool is_needless = frame && !frame->has_children && awaited != AWAITS_GROUP;
  if (is_needless || !notes_tasks() || !step_inside()) return false;
  if (frame && awaited == AWAITS_CHILDREN) frame->has_children = false;
  struct place place = begin_call(from);
  pause_code(self.tasks.latest);
  note_place(TASK_AWAIT, self.tasks.latest, VALUES(awaited, number_of(call)), place);
  self.waits_in_team = true;
  set_in_runtime(frame != NULL);
  return true;
}

/* push_frame returns NULL if there is no room. Only the pages that are used count. */
static struct task_frame *push_frame(void) {
  if (self.slot && !self.slot->task_frames) {
    SHIELD;
    size_t size = DEEPEST_TASK * sizeof(struct task_frame);
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    self.slot->task_frames = memory == MAP_FAILED ? NULL : memory;
  }
  if (!self.tasks.frames && self.slot) self.tasks.frames = self.slot->task_frames;
  if (self.tasks.frames && self.tasks.depth < DEEPEST_TASK && self.tasks.unframed == 0) return &self.tasks.frames[self.tasks.depth++];
  self.tasks.unframed++;
  ADD_TO_PROCESS(unnamed_tasks, 1);
  return NULL;
}

static void take_back_from(uint64_t position) {
  self.written = position;
  self.header->written = position;
}

/* goes_straight_on takes back the suspension of an untied task, if the thread has done nothing since. */
static bool goes_straight_on(const struct task_frame *frame, uint64_t name) {
  enum { SUSPEND_WORDS = 2 };
  bool is_last_record = self.tasks.suspended_until == self.written && buffered_word(self.written - SUSPEND_WORDS);
  self.tasks.suspended_until = 0;
  if (frame->name != name || !is_last_record) return false;
  take_back_from(self.written - SUSPEND_WORDS);
  return true;
}

static void note_run(struct task_frame *frame, uint64_t name) {
  uint64_t time = time_of_record();
  if (!goes_straight_on(frame, name)) {
    note(TASK_RUN, time, VALUES(name | (frame->was_creating ? AFTER_RUNTIME : 0)));
    frame->name = name;
    frame->began = time;
    frame->position = self.written;
    frame->made_before = self.tasks.made;
  }
  resume_code(time);
}

/* begin_task takes 0 for a task whose creation has no record. end_task must follow. */
void begin_task(uint64_t name, unsigned manner) {
  struct task_frame *frame = push_frame();
  if (!frame) return;
  frame->teams = self.teams;
  frame->manner = (uint8_t)(self.tasks.depth == DEEPEST_TASK ? manner | FINAL : manner);
  frame->has_children = manner & UNTIED; /* It may have made some in an earlier part. */
  frame->was_waiting = self.waits_in_team;
  frame->was_creating = self.tasks.is_creating;
  frame->was_paused = self.paused_at != 0;
  frame->was_in_runtime = self.tasks.is_in_runtime;
  frame->is_noted = !(manner & INCLUDED) && (frame->was_waiting || frame->was_creating || step_inside());
  if (!frame->is_noted) {
    frame->name = 0;
    return;
  }
  set_in_runtime(false);
  self.waits_in_team = false;
  self.tasks.is_creating = false;
  note_run(frame, name);
  step_outside();
}

static bool is_short(const struct task_frame *frame, uint64_t time) {
  uint64_t length = time - frame->began;
  return length <= MOST_SHORT_NANOSECONDS && length <= (self.tasks.made - self.tasks.taken_back) * SHORT_NANOSECONDS_BY_TASK;
}

static size_t words_in(const uint64_t *record) { return 2 + (record[0] >> 8); }

static bool is_of_sample(const uint64_t *record) {
  uint8_t kind = (uint8_t)record[0];
  return kind == SAMPLE || kind == FAULT_SAMPLE || kind == PATH;
}

/* descendants_in counts them, with those that were merged before. It returns 0 unless all have run within the records, and
 * nothing else has. */
static uint64_t descendants_in(const uint64_t *record, const uint64_t *end, const struct task_frame *frame, uint64_t *created) {
  uint64_t completed = 0;
  uint64_t merged = 0;
  for (; record < end; record += words_in(record)) {
    switch ((uint8_t)record[0]) {
    case TASK_MADE:
      if (record[3] & MANY_TASKS) return 0;
      ++*created;
      break;
    case TASK_RUN:
      if ((record[2] & ~AFTER_RUNTIME) - name_of_serial(frame->made_before + 1) >= self.tasks.made - frame->made_before) return 0;
      break;
    case TASK_COMPLETE:
      completed++;
      merged += words_in(record) > 2 ? record[2] : 0;
      break;
    case TASK_SUSPEND:
    case TASK_DEPEND:
    case TASK_SCOPE:
    case TASK_AWAIT:
    case LEAVE_CALL: break;
    default:
      if (!is_of_sample(record)) return 0;
    }
  }
  return completed == *created ? completed + merged : 0;
}

/* merge_descendants takes back all records within a task but its samples, if it can. It returns how many tasks that were. */
static uint64_t merge_descendants(const struct task_frame *frame) {
  const uint64_t *record = buffered_word(frame->position);
  if (!record) return 0;
  const uint64_t *end = record + (self.written - frame->position);
  uint64_t created = 0;
  uint64_t descendants = descendants_in(record, end, frame, &created);
  if (descendants == 0) return 0;

  self.tasks.taken_back += created;
  take_back_from(frame->position);
  while (record < end) {
    const uint64_t *next = record + words_in(record);
    for (bool is_kept = is_of_sample(record); is_kept && record < next; record++) put(*record);
    record = next;
  }
  end_record();
  return descendants;
}

static void note_stop(const struct task_frame *frame, bool is_complete) {
  uint64_t time = time_of_record();
  if (frame->was_paused) {
    pause_code(time);
  } else {
    account(time);
  }
  bool may_merge = is_complete && self.tasks.made > frame->made_before && is_short(frame, time);
  uint64_t merged = may_merge ? merge_descendants(frame) : 0;
  uint64_t position = self.written;
  note(is_complete ? TASK_COMPLETE : TASK_SUSPEND, time, merged > 0, &merged);
  self.tasks.suspended_until = is_complete ? 0 : position + 2;
}

/* end_task takes false for an untied task that is to go on later. */
void end_task(bool is_complete) {
  if (self.tasks.unframed > 0) {
    self.tasks.unframed--;
    return;
  }
  if (self.tasks.depth == 0) return; /* The task has forked this process. */
  const struct task_frame *frame = &self.tasks.frames[--self.tasks.depth];
  if (!frame->is_noted || !step_inside()) return;
  if (frame->manner & INCLUDED) {
    note(TASK_SCOPE, time_of_record(), VALUES(INCLUDED_ENDS));
    step_outside();
    return;
  }
  note_stop(frame, is_complete);
  self.waits_in_team = frame->was_waiting;
  self.tasks.is_creating = frame->was_creating;
  set_in_runtime(frame->was_in_runtime);
  if (!frame->was_waiting && !frame->was_creating) step_outside();
}

/* detach_task is for the innermost one. An event is any number that no other has until it is fulfilled. */
void detach_task(uint64_t event) {
  const struct task_frame *frame = current_frame();
  if (!frame || frame->name == 0 || !step_inside()) return;
  note(TASK_DETACH, time_of_record(), VALUES(event));
  step_outside();
}

NAMED_CALL(fulfill, "omp fulfill event");

/* fulfill_event may come from any thread, also from one of no team. */
void fulfill_event(uint64_t event, const void *from) {
  if (!step_inside()) return;
  struct place place = begin_call(from);
  note_place(TASK_FULFILL, self.tasks.latest, VALUES(event, number_of(&call_fulfill)), place);
  step_outside();
}

/* is_running reports whether this thread runs the task. A task that has no record goes by the name 0. */
bool is_running(uint64_t name) {
  return self.tasks.unframed > 0 || (self.tasks.depth > 0 && self.tasks.frames[self.tasks.depth - 1].name == name);
}

/* return_to_task ends an untied task that runs in place of the named one. LLVM's runtime may tell another thread of its end. */
void return_to_task(uint64_t name) {
  const struct task_frame *frame = current_frame();
  if (frame && frame->manner & UNTIED && frame->name != name) end_task(true);
}
