/* The beginning and the end of each process and thread. */
#include "recorder.h"

#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#define MOST_THREADS 4096 /* alive at once */

#ifndef BUFFER_WORDS
#define BUFFER_WORDS (1 << 15)
#endif
/* Most forked children go on to exec at once, and leave their files behind. */
#define FORKED_BUFFER_WORDS (BUFFER_WORDS / 16)

__thread struct thread self;
volatile struct header *process;
uint64_t process_name;
const char *spool_folder; /* NULL where nothing is recorded */
bool wants_hooks, wants_samples, wants_call_paths;
bool is_in_world;

static struct slot slots[MOST_THREADS];
static uint64_t capacity = BUFFER_WORDS;
static pthread_key_t ending;

/* ownership is in a page that the kernel clears in any child, also in one that no handler of fork is told of. */
static volatile bool *ownership;

bool owns_spool(void) { return ownership && *ownership; }
void disown_spool(void) { *ownership = false; }

static bool make_ownership(void) {
  enum { WIPE_ON_FORK = 18 }; /* Older headers lack the name, and older kernels refuse it. */
  void *page = mmap(NULL, 1, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (page == MAP_FAILED) return false;
  madvise(page, 1, WIPE_ON_FORK);
  ownership = page;
  return true;
}

/* take_slot returns NULL if there is none. It takes the lowest, so that few files are made. */
struct slot *take_slot(void) {
  for (struct slot *slot = slots; slot < slots + MOST_THREADS; slot++) {
    if (!__atomic_load_n(&slot->is_taken, __ATOMIC_RELAXED) && !__atomic_test_and_set(&slot->is_taken, __ATOMIC_ACQUIRE)) return slot;
  }
  ADD_TO_PROCESS(dropped_threads, 1);
  return NULL;
}

void give_up_slot(struct slot *slot) { __atomic_clear(&slot->is_taken, __ATOMIC_RELEASE); }

/* occupy lets this thread write into a slot. If that fails, the slot stays taken, so that no other thread tries it. */
static void occupy(struct slot *slot, uint64_t time) {
  self.slot = slot;
  self.id = (int)syscall(SYS_gettid);
  self.number = (unsigned)(slot - slots);
  if (!slot->header) slot->header = map_file(self.number, capacity);
  if (!slot->header) {
    ADD_TO_PROCESS(dropped_threads, 1);
    return;
  }
  self.header = slot->header;
  self.buffer = (uint64_t *)(slot->header + 1);
  self.capacity = capacity;
  self.written = slot->header->written;
  open_workspace(slot);
  pthread_setspecific(ending, &self);
  open_usage(time);
}

/* note_set_up keeps the recorder's own start from counting as the program's code. */
static void note_set_up(uint64_t began) {
  uint64_t time = now();
  note(FLUSH, began, VALUES(time));
  open_usage(time);
}

void begin_created_thread(struct slot *slot) {
  SHIELD;
  uint64_t time = now();
  self.is_inside = true;
  self.has_begun = true;
  if (owns_spool()) occupy(slot, time);
  if (!self.header) {
    step_outside();
    return;
  }
  note(BEGIN, time, VALUES(slot->serial, HANDLE(slot->function)));
  if (process->is_sampled) start_sampling();
  note_set_up(time);
  step_outside();
}

static void end_life(bool is_process_ending) {
  uint64_t time = now();
  self.is_sampled = false;
  close_usage(time);
  stop_sampling();
  note(EXIT, time, VALUES(is_process_ending));
}

static void end_thread(void *unused) {
  (void)unused;
  SHIELD;
  self.is_inside = true; /* as OpenMP's threads are already, between teams */
  if (!owns_spool()) self.header = NULL;
  if (self.header) drop_unfinished_record(); /* It may have been cancelled anywhere. */
  if (self.header) end_life(false);
  if (owns_spool()) {
    stop_sampling();
    remove_signal_stack();
  }
  if (self.header && self.header != process) {
    self.slot->lives++;
    give_up_slot(self.slot);
  }
  self.burst.untimed_left = 0;
  /* Even freeing nothing could give the thread an arena of the allocator's. */
  if (self.scratch) free(self.scratch);
  if (self.burst.sites) free(self.burst.sites);
  self.header = NULL;
}

/* clock_identity is the same for processes of one boot of one kernel, unless a time namespace parts them. */
static uint64_t clock_identity(void) {
  char boot[128] = "";
  char namespace[64] = "";
  if (read_small_file("/proc/sys/kernel/random/boot_id", boot, sizeof boot) == 0) gethostname(boot, sizeof boot - 1);
  if (readlink("/proc/self/ns/time", namespace, sizeof namespace - 1) < 0) namespace[0] = 0;
  return hash_of(hash_of(0, boot), namespace);
}

static int64_t time_of_day_offset(void) {
  struct timespec day;
  uint64_t before = now();
  clock_gettime(CLOCK_REALTIME, &day);
  uint64_t middle = before + (now() - before) / 2;
  return (int64_t)day.tv_sec * 1000000000 + day.tv_nsec - (int64_t)middle;
}

static void begin_process(uint64_t parent_id) {
  uint64_t time = now();
  uint64_t clock = clock_identity();
  process_name = clock ^ time ^ (uint64_t)getpid() << 42; /* No two differ so as to cancel out, but by rare chance. */
  self.has_begun = true;
  occupy(take_slot(), time);
  if (!self.header) return;
  self.header->began = time;
  self.header->job = launch_identity();
  self.header->id = (uint64_t)getpid();
  self.header->parent_id = parent_id;
  self.header->clock = clock;
  self.header->time_of_day = time_of_day_offset();
  self.header->is_sampled = wants_samples;
  self.header->cpu_before = self.cpu_time;
  process = self.header;
  *ownership = true;
  note_code();
  if (wants_samples) note_python();
  if (wants_samples) start_sampling();
  note_set_up(time);
}

/* A child would write into its parent's buffers. It gets files of its own, unless a runtime forked it for its own ends. */
static void begin_forked_child(void) {
  SHIELD;
  struct thread parent = self;
  uint64_t parent_id = process && !process->fault ? process->id : 0;
  self = (struct thread){
      .is_inside = true,
      .has_begun = true,
      .blocks_timer_signal = parent.blocks_timer_signal,
      .blocked_with_timer_signal = parent.blocked_with_timer_signal,
      .signal_stack = parent.signal_stack,
      .stack = parent.stack,
      .root = parent.root,
  };
  process = NULL;
  is_in_world = false;
  for (struct slot *slot = slots; slot < slots + MOST_THREADS && (slot->header || slot->is_taken); slot++) {
    if (slot->header) unmap_file(slot->header);
    *slot = (struct slot){0};
  }
  inherit_workspace(slots, parent.workspace);
  forget_code();
  capacity = FORKED_BUFFER_WORDS;
  if (parent_id && !parent.is_inside) begin_process(parent_id);
  self.teams = parent.teams;
  self.is_inside = parent.is_inside;
}

/* The child of a vfork runs in its parent's memory, and must leave the parent's state alone. */
bool is_vfork_child(void) { return process && process->id != (uint64_t)getpid(); }

static void end_process(void) {
  if (!owns_spool() || is_vfork_child()) return;
  SHIELD;
  note_code();
  process->has_ended = true;
  if (!self.header || !step_inside()) return;
  end_life(true);
  trim_file();
  self.header = NULL;
  step_outside();
}

static void end_process_on_exit(int status, void *unused) {
  (void)status, (void)unused;
  end_process();
}

/* Open MPI hands a variable on to other nodes only if its name begins with OMPI_. */
static void read_settings(void) {
  static char folder[PATH_MAX]; /* A program may write over its environment. */
  const char *given = getenv("OMPI_PATHTUNE_SPOOL");
  const char *wanted = getenv("OMPI_PATHTUNE_WANTS");
  if (!given || !wanted || strlen(given) >= sizeof folder) return;
  spool_folder = strcpy(folder, given);
  wants_hooks = strstr(wanted, "hooks");
  wants_samples = strstr(wanted, "samples");
  wants_call_paths = wants_samples && strstr(wanted, "paths");
}

/* begin_program may come before this library's constructor, from that of another. */
static void begin_program(void) {
  static bool has_begun;
  if (__atomic_test_and_set(&has_begun, __ATOMIC_ACQ_REL)) return;
  SHIELD;
  count_first_objects();
  read_settings();
  if (!spool_folder) return;
  if (is_launcher()) {
    int mark = open_in_spool("launcher", O_WRONLY | O_CREAT);
    if (mark >= 0) close(mark);
    name_launch();
    return;
  }
  if (!make_ownership() || pthread_key_create(&ending, end_thread) != 0) return;
  find_sanitizer();
  on_exit(end_process_on_exit, NULL); /* Being registered so early, it runs after all destructors. */
  pthread_atfork(NULL, NULL, begin_forked_child);
  begin_process((uint64_t)getppid());
}

/* adopt begins the record of a thread whose creation was not seen. */
static void adopt(void) {
  begin_program();
  if (self.has_begun) return;
  SHIELD;
  self.has_begun = true;
  struct slot *slot = owns_spool() ? take_slot() : NULL;
  if (slot) occupy(slot, now());
  if (self.header && process->is_sampled) start_sampling();
}

/* step_inside reports whether this thread may write records now. If so, step_outside must follow. */
bool step_inside(void) {
  if (self.is_inside) return false;
  self.is_inside = true;
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  if (!self.has_begun) adopt();
  bool may_write = self.header && *ownership;
  self.is_inside = may_write;
  return may_write;
}

void step_outside(void) {
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  self.is_inside = false;
}

__attribute__((constructor)) static void construct(void) {
  if (step_inside()) step_outside();
}

CALL(_exit);
void _exit(int status) {
  end_process();
  REAL(_exit)(status);
  __builtin_unreachable();
}

void _Exit(int status) { _exit(status); }
