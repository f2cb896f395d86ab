/* A library that is preloaded into a program and notes what it does, in a spool that is made sense of afterwards.
 * It keeps no state about MPI's objects: handles and addresses go to the spool as they are.
 *
 * The program must behave as it does without the library. So all code here keeps to these rules:
 *  - It prints nothing, keeps errno, and holds no file descriptor beyond one short step.
 *  - Its own system calls stand under SHIELD, so that none of them is a point of cancellation.
 *  - Outside MPI it takes no lock and no memory, since an allocator, the loader or a signal handler may be the caller.
 *  - It needs no library but libc. Any other would take the place of the program's own version.
 *  - What it cannot record safely, it leaves alone and counts.
 *
 * The files that begin with mpi_ are compiled only where there is an mpicc. */
#ifndef PATHTUNE_RECORDER_H
#define PATHTUNE_RECORDER_H

#define _GNU_SOURCE
#undef _FORTIFY_SOURCE /* which defines some of the functions that are caught here */
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <time.h>

#include "spool.h"

#pragma GCC visibility push(hidden)

/* A word holds any integer or pointer argument, so a function can be handed on without its types being known. */
typedef uintptr_t word;
#define HANDLE(handle) ((uint64_t)(uintptr_t)(handle))
#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define SPREAD(...) __VA_ARGS__
#define GOLDEN_RATIO 0x9e3779b97f4a7c15 /* Multiplying by it spreads any key over the upper bits. */
#define CALLER __builtin_return_address(0)

/* The cleaning up also runs if an error handler throws, or the thread is cancelled. */
#define UNTIL_RETURN(function) __attribute__((cleanup(function)))

/* loader.c */

struct definition {
  void *address;                 /* NULL if no library has one */
  const struct link_map *object; /* that has it */
};

struct symbol {
  void *address; /* NULL if there is none */
  size_t size;
};

/* call is a function that is caught. */
struct call {
  const char *name;
  const struct binding *bindings;
};

/* The names stand in a section of their own, of which the spool gets a copy. A call's number is the offset of its name. */
#define NAME_OF_CALL(variable, text) static const char variable[] __attribute__((section("pathtune_names"), aligned(1))) = text
#define NAMED_CALL(identifier, text)     \
  NAME_OF_CALL(name_##identifier, text); \
  static struct call call_##identifier = {name_##identifier, NULL}
#define CALL(name) NAMED_CALL(name, #name)
#define REAL_FOR(name, caller) ((__typeof__(&name))required_definition(&call_##name, caller))
#define REAL(name) REAL_FOR(name, NULL)

struct definition next_definition(struct call *call, const void *caller);
void *required_definition(struct call *call, const void *caller);
void *symbol_in(const struct link_map *object, const char *name);
void *symbol_in_program(const char *name);
struct symbol first_symbol(const char *name);
const char *library_name(const struct link_map *object);
void count_first_objects(void);
void forget_bindings(void);

/* lives.c */

/* slot is a file of the spool, which one thread after another writes. */
struct slot {
  bool is_taken;
  volatile struct header *header;
  uint64_t lives; /* that have ended */
  struct workspace *workspace;
  void *signal_stack;
  struct lock_site *lock_sites;
  struct task_frame *task_frames;
  /* What pthread_create hands to the thread */
  void *(*function)(void *);
  void *argument;
  uint64_t serial;
};

/* burst is explained in bursts.c. */
struct burst {
  struct site *sites; /* NULL until the first */
  uint64_t first;     /* the position of its first record */
  uint64_t latest;    /* and of its latest */
  uint64_t written;   /* as of that */
  uint64_t began;
  int64_t trust;
  unsigned window;    /* how many calls may go untimed since the latest timed one */
  unsigned untimed_left;
  volatile bool is_in_untimed_call;
};

/* held_lock is one whose acquisition was noted. */
struct held_lock {
  const void *lock, *from;
  uint64_t since;
  unsigned recursions;
};

/* lock_state is explained in lock_blocks.c and lock_calls.c. */
struct lock_state {
  struct lock_site *sites; /* NULL until the first */
  uint64_t time, tick;     /* the latest readings of the clock, and of the coarse one */
  unsigned quick_calls, hurried_calls, untimed_calls;
  uint32_t block;
  uint64_t block_ends, block_length, stretch_began;
  uint64_t debt_ends, unwinding_debt_ends;
  uint64_t waited_at;    /* the position of the sum of the block's short waits, or 0 */
  uint64_t waited_until; /* `left_at`, as long as no other call has followed that sum */
  unsigned held_count;
  struct held_lock held[16];
};

/* tasks is explained in tasks.c. */
struct tasks {
  struct task_frame *frames;
  unsigned depth, unframed; /* how many it is in that have a frame, and that have none */
  uint64_t made, taken_back;
  uint64_t latest;          /* the time of the latest record about one */
  uint64_t suspended_until; /* the position behind that record, if it suspends a task */
  const void *function;     /* of the task that LLVM's runtime is about to create, if that is known */
  bool is_next_included;    /* that task stands under "if (0)" */
  bool is_next_fitted;      /* it is the first of a loop that names neither a grain nor a number of tasks */
  bool is_creating;
  volatile bool is_in_runtime; /* and not in the recorder's own code */
};

/* stack is what is known of a thread's own. */
struct stack {
  word low, high; /* All between these is mapped. */
  word foreign;   /* the highest address below that has proved to be another stack's */
  word live;      /* where the unwinding under way began, or else `high` */
  word probed;    /* the page that has last proved readable, in an unwinding that is wary */
  bool is_wary;
  bool grows;     /* as that of a process's first thread does */
};

/* root is the frame that has called main, or the thread's function. */
struct root {
  word stack_pointer, return_address;
  word function;
  word main; /* the same, or 0 in any other thread */
};
#define ROOT_HERE(called) ((struct root){(word)__builtin_dwarf_cfa(), (word)CALLER, (word)(called), 0})

/* tick is what the kernel had counted for a thread at its latest sample. */
struct tick {
  uint64_t user_time, system_time;
  int64_t unclaimed; /* system time that no sample stands for yet */
};

struct thread {
  volatile struct header *header; /* NULL unless it is recorded */
  struct slot *slot;
  unsigned number; /* of the slot */
  int id;          /* the kernel's */
  bool has_begun;
  volatile bool is_inside; /* the recorder, MPI or the OpenMP runtime, where nothing is noted */
  uint64_t *buffer;
  uint64_t capacity, written;
  uint64_t flush_began, flush_ended;

  uint64_t left_at; /* the latest call */
  struct burst burst;
  struct lock_state locks;
  uint64_t failed_poll; /* what the latest poll was for, plus 1, or 0 if it succeeded */
  volatile unsigned depth; /* of instrumented functions */

  /* As of the latest look at the CPU clock */
  uint64_t accounted, cpu_time, waits, preemptions, run_delay;
  uint64_t paused_at; /* when the program's code was left, or 0 while it runs */
  uint64_t paused;    /* the time outside that code since the latest look */
  bool has_closed_usage;

  bool is_sampled, has_timer;
  bool has_lost_timer;
  bool blocks_timer_signal; /* as last seen; program_blocks_timer_signal looks again */
  uint64_t blocked_with_timer_signal; /* the other signals, as bits */
  timer_t timer;
  struct tick tick;
  uint64_t faults;                 /* of pages, as of the end of the latest sample */
  uint64_t ticks, accounted_ticks; /* signals of the timer: in all, and as of the latest look at the CPU clock */
  uint64_t silent_cpu;             /* since there last was one */
  void *signal_stack; /* the recorder's, if the thread has one */
  bool is_short_of_stack;

  struct workspace *workspace; /* NULL unless paths are recorded */
  struct stack stack;
  struct root root;

  unsigned teams; /* that it is in */
  bool waits_in_team, has_noted_loops, is_taking_lock;
  uint64_t forked_team; /* that it has yet to begin its own part of */
  const void *runtime; /* an address in the OpenMP runtime of its team */
  struct tasks tasks;

  void *scratch;
  size_t scratch_size;
};

extern __thread struct thread self __attribute__((tls_model("initial-exec")));
extern volatile struct header *process;
extern uint64_t process_name;
extern const char *spool_folder;
extern bool wants_hooks, wants_samples, wants_call_paths;
extern bool is_in_world; /* between MPI_Init and MPI_Finalize */

#define ADD_TO_PROCESS(field, amount) (void)(process && __atomic_add_fetch(&process->field, amount, __ATOMIC_RELAXED))

bool step_inside(void);
void step_outside(void);
struct slot *take_slot(void);
void give_up_slot(struct slot *slot);
void begin_created_thread(struct slot *slot);
bool is_vfork_child(void);
bool owns_spool(void);
void disown_spool(void);

/* spool.c */

struct shield {
  int kept_errno, cancel_state;
};
struct shield raise_shield(void);
void lower_shield(const struct shield *shield);
#define SHIELD UNTIL_RETURN(lower_shield) struct shield shield __attribute__((unused)) = raise_shield()

uint64_t read_clock(clockid_t clock);
uint64_t now(void);
uint64_t hash_of(uint64_t hash, const char *text);
size_t read_small_file(const char *path, char *text, size_t size);
int open_in_spool(const char *name, int flags);
volatile struct header *map_file(unsigned number, uint64_t capacity);
void unmap_file(volatile struct header *header);
void trim_file(void);
void append_names(const char *text, size_t size);
void begin_record(enum kind kind, uint64_t time, size_t values);
void put(uint64_t value);
void end_record(void);
void drop_unfinished_record(void);
void note(enum kind kind, uint64_t time, size_t count, const uint64_t *values);
uint64_t *buffered_word(uint64_t position);
#define VALUES(...) sizeof((uint64_t[]){__VA_ARGS__}) / 8, (uint64_t[]){__VA_ARGS__}
#define NOTE(kind, ...) note(kind, now(), VALUES(__VA_ARGS__))

/* maps.c */
void note_code(void);
void note_code_if_due(uint64_t time);
void forget_code(void);

/* usage.c */
void open_usage(uint64_t time);
void close_usage(uint64_t time);
void account(uint64_t time);
void account_now(uint64_t time);
void pause_code(uint64_t time);
uint64_t pause_code_for_child(uint64_t time);
void end_pause(uint64_t time);
void resume_code(uint64_t time);

/* sampling.c, signals.c, signal_stack.c */
void start_sampling(void);
void stop_sampling(void);
void take_sample(void *context);
void add_signal_stack(void);
void remove_signal_stack(void);
int claim_timer_signal(void);
bool program_blocks_timer_signal(void);
bool hold_timer_signal(bool is_wanted);
void release_timer_signal(const bool *is_held);
bool could_be_interrupted(void);
void abandon_timer(void);
void avoid_alternate_stacks(void);
#define HOLD_TIMER_IF(condition) \
  UNTIL_RETURN(release_timer_signal) bool is_held __attribute__((unused)) = hold_timer_signal(condition)

/* stacks.c */
void open_workspace(struct slot *slot);
void inherit_workspace(struct slot *slot, struct workspace *workspace);

/* paths.c */

/* place is explained in spool.h. */
struct place {
  uint64_t address;
  uint64_t callers; /* 0 for none */
};

struct place place_of_call(const void *from, uint64_t time);
struct place place_of_sample(const void *context, uint64_t time);
void note_place(enum kind kind, uint64_t time, size_t count, const uint64_t *values, struct place place);

/* calls.c */
void note_entry(const struct call *call, uint64_t time, const void *from);
uint64_t number_of(const struct call *call);
uint64_t entry_time(void);
void measure_margin(void);
bool enter(const struct call *call, const void *from);
void leave(void);
void leave_scope(const bool *is_entered);
void leave_from_outside(const bool *is_entered);

/* bursts.c */
void close_window(uint64_t time);

/* teams.c */
uint64_t fork_team(unsigned threads, const void *function, const void *from);
void join_team(uint64_t team);
void begin_member(uint64_t team, unsigned number);
void end_member(void);
bool begin_team_wait(const struct call *call, const void *from);
void end_team_wait(const bool *has_begun);
void note_first(bool *was_noted, const struct call *call, const void *from);

/* python.c */
void note_python(void);

/* guards.c */
extern bool has_thread_sanitizer;
void find_sanitizer(void);

/* launchers.c */
bool is_launcher(void);
void name_launch(void);
uint64_t launch_identity(void);

#pragma GCC visibility pop

#endif
