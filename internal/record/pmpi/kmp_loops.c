/* The loops and single blocks that LLVM's OpenMP runtime deals out. Clang divides sections as a static loop.
 *
 * Before version 19 the runtime tells a tool neither a loop's schedule nor its chunks, so its own entry points are caught. */
#include "loops.h"

#include <limits.h>

NAMED_CALL(dynamic_loop, "omp dynamic loop");

/* These are from the runtime's enum sched_type. An ordered loop has its schedule's number plus ORDERED. */
enum {
  STATIC_CHUNKED = 33,
  STATIC = 34,
  DYNAMIC_CHUNKED = 35,
  BY_SETTING = 37,
  STATIC_STEAL = 44,
  STATIC_BALANCED_CHUNKED = 45,
  BY_SETTING_SIMD = 47,
  ORDERED = 32,
  FIRST_ORDERED = 64,
  LAST_ORDERED = 72,
};

/* The runtime takes "auto" for guided. */
static enum schedule schedule_of(unsigned kind, int *chunk_size, const void *from) {
  switch (kind) {
  case STATIC_CHUNKED:
  case STATIC:
  case STATIC_BALANCED_CHUNKED: return STATIC_SCHEDULE;
  case DYNAMIC_CHUNKED:
  case STATIC_STEAL: return DYNAMIC_SCHEDULE;
  case BY_SETTING:
  case BY_SETTING_SIMD: return schedule_by_setting(chunk_size, from);
  default: return GUIDED_SCHEDULE;
  }
}

/* The iterations of a doacross loop wait for each other. That is not recorded, so the loop keeps its order. */
CALL(__kmpc_doacross_init);
void __kmpc_doacross_init(void *place, int thread, int dimensions, const void *bounds) {
  struct loop *loop = current_loop();
  if (loop) loop->follows_doacross = true;
  REAL_FOR(__kmpc_doacross_init, CALLER)(place, thread, dimensions, bounds);
}

CALL(__kmpc_doacross_fini);
void __kmpc_doacross_fini(void *place, int thread) {
  struct loop *loop = current_loop();
  if (loop) loop->follows_doacross = false;
  REAL_FOR(__kmpc_doacross_fini, CALLER)(place, thread);
}

static struct iterations inclusive(uint64_t first, uint64_t last, bool counts_down) {
  return (struct iterations){first, counts_down ? last - 1 : last + 1, counts_down};
}

static void begin_kmp_loop(int given, struct iterations all, int64_t step, int chunk_size, const void *from) {
  if (self.teams == 0) return;
  unsigned kind = (uint16_t)given; /* The upper bits are modifiers. */
  bool is_ordered = kind >= FIRST_ORDERED && kind <= LAST_ORDERED;
  enum schedule schedule = schedule_of(is_ordered ? kind - ORDERED : kind, &chunk_size, from);
  struct loop *loop = current_loop();
  if (!loop || loop->follows_doacross) {
    if (schedule != STATIC_SCHEDULE) note_first(&self.has_noted_loops, &call_dynamic_loop, from);
    if (loop) *loop = (struct loop){.follows_doacross = true};
    return;
  }
  begin_loop(loop, schedule, all, from);
  loop->is_of_kmp = loop->state == NOTED_LOOP;
  loop->is_ordered = is_ordered;
  if (loop->threads == 1 && schedule == DYNAMIC_SCHEDULE && step == 1 && kind != BY_SETTING_SIMD) {
    loop->chunk_size = chunk_size > 1 ? (uint64_t)chunk_size : 1;
    loop->chunks_at_once = 1;
  }
}

/* To a team of one, the runtime gives a whole loop at once, which would tell nothing about more threads. So that is handed on
 * in the chunks that the program asked for. Where they are so short that this would slow it down, several go together. */
static struct iterations next_of_rest(struct loop *loop) {
  enum { TINY_NANOSECONDS = 1000, SHORT_NANOSECONDS = 4000, MOST_AT_ONCE = 16 };
  if (loop->latest_length > SHORT_NANOSECONDS) loop->chunks_at_once = 1;
  if (loop->chunks > 0 && loop->latest_length < TINY_NANOSECONDS && loop->chunks_at_once < MOST_AT_ONCE) loop->chunks_at_once *= 2;
  struct iterations next = loop->rest;
  uint64_t size = loop->chunk_size * loop->chunks_at_once;
  if (size > 0 && next.end - next.first > size) next.end = next.first + size;
  loop->rest.first = next.end;
  return next;
}

static bool has_rest(const struct loop *loop) { return loop->rest.first != loop->rest.end; }

static int end_kmp_loop(struct loop *loop, const void *from) {
  loop->is_of_kmp = false;
  end_loop(loop, from);
  return 0;
}

CALL(__kmpc_ordered);
void __kmpc_ordered(void *place, int thread) {
  struct loop *loop = current_loop();
  if (loop) loop->has_taken_turn = true;
  REAL_FOR(__kmpc_ordered, CALLER)(place, thread);
}

void __kmpc_end_ordered(void *place, int thread);
CALL(__kmpc_end_ordered);

/* An iteration that skips its ordered section still waits for its turn, at its end. An empty section just before does that
 * same waiting, and the runtime reports it. */
static void finish_turn(void *place, int thread, const void *from) {
  struct loop *loop = current_loop();
  if (!loop || !loop->is_ordered) return;
  if (!loop->has_taken_turn) {
    REAL_FOR(__kmpc_ordered, from)(place, thread);
    REAL_FOR(__kmpc_end_ordered, from)(place, thread);
  }
  loop->has_taken_turn = false;
}

/* The runtime's own entry points for GCC come through here too, and gomp_loops.c has noted those. */
#define LOOP(suffix, type, step_type)                                                                                            \
  CALL(__kmpc_dispatch_init_##suffix);                                                                                           \
  void __kmpc_dispatch_init_##suffix(void *place, int thread, int kind, type first, type last, step_type step, step_type size) { \
    begin_kmp_loop(kind, inclusive(first, last, step < 0), step, size < INT_MAX ? (int)size : INT_MAX, CALLER);                  \
    REAL_FOR(__kmpc_dispatch_init_##suffix, CALLER)(place, thread, kind, first, last, step, size);                               \
  }                                                                                                                              \
  CALL(__kmpc_dispatch_fini_##suffix);                                                                                           \
  void __kmpc_dispatch_fini_##suffix(void *place, int thread) {                                                                  \
    finish_turn(place, thread, CALLER);                                                                                          \
    REAL_FOR(__kmpc_dispatch_fini_##suffix, CALLER)(place, thread);                                                              \
  }                                                                                                                              \
  CALL(__kmpc_dispatch_next_##suffix);                                                                                           \
  int __kmpc_dispatch_next_##suffix(void *place, int thread, int *ends_loop, type *first, type *last, step_type *step) {         \
    __typeof__(&__kmpc_dispatch_next_##suffix) real = REAL_FOR(__kmpc_dispatch_next_##suffix, CALLER);                           \
    struct loop *loop = current_loop();                                                                                          \
    if (!loop || !loop->is_of_kmp) return real(place, thread, ends_loop, first, last, step);                                     \
    if (!has_rest(loop)) {                                                                                                       \
      if (!real(place, thread, ends_loop, first, last, step)) return end_kmp_loop(loop, CALLER);                                 \
      loop->rest = inclusive(*first, *last, loop->all.counts_down);                                                              \
      loop->rest_ends_loop = ends_loop && *ends_loop;                                                                            \
    }                                                                                                                            \
    struct iterations chunk = next_of_rest(loop);                                                                                \
    if (loop->chunk_size > 0) {                                                                                                  \
      *first = (type)chunk.first;                                                                                                \
      *last = (type)(chunk.end - 1);                                                                                             \
      if (ends_loop) *ends_loop = loop->rest_ends_loop && !has_rest(loop);                                                       \
    }                                                                                                                            \
    note_chunk(loop, chunk.first, chunk.end, CALLER);                                                                            \
    return 1;                                                                                                                    \
  }

LOOP(4, int32_t, int32_t)
LOOP(4u, uint32_t, int32_t)
LOOP(8, int64_t, int64_t)
LOOP(8u, uint64_t, int64_t)

CALL(__kmpc_single);
int __kmpc_single(void *place, int thread) {
  int is_first = REAL_FOR(__kmpc_single, CALLER)(place, thread);
  note_block(SINGLE, is_first != 0, CALLER, CALLER);
  return is_first;
}

CALL(__kmpc_end_single);
void __kmpc_end_single(void *place, int thread) {
  REAL_FOR(__kmpc_end_single, CALLER)(place, thread);
  note_block(SINGLE, 0, CALLER, CALLER);
}
