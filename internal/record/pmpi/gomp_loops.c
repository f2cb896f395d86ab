/* The loops, sections and single blocks that GCC's OpenMP runtime deals out. */
#include "gomp.h"
#include "loops.h"

#define IN_RUNTIME (self.runtime ? self.runtime : CALLER)

typedef unsigned long long ull;

void begin_gomp_loop(enum schedule schedule, struct iterations all, bool is_ordered, const void *runtime) {
  struct loop *loop = current_loop();
  if (!loop) return;
  int chunk_size;
  if (schedule == RUNTIME_SCHEDULE) schedule = schedule_by_setting(&chunk_size, runtime);
  begin_loop(loop, schedule == AUTO_SCHEDULE ? STATIC_SCHEDULE : schedule, all, runtime);
  loop->is_ordered = is_ordered;
}

/* Where a schedule is an argument, the number of "auto" stands for "nonmonotonic: runtime". The upper bits are modifiers. */
static enum schedule schedule_of_argument(long given) {
  return (uint16_t)given == AUTO_SCHEDULE ? RUNTIME_SCHEDULE : (uint16_t)given;
}

/* A variable may be a long or an unsigned long long. */
#define NOTE_ANSWER(has_chunk)                            \
  do {                                                    \
    struct loop *loop = current_loop();                   \
    if (loop && has_chunk) {                              \
      note_chunk(loop, *chunk_first, *chunk_end, CALLER); \
    } else if (loop) {                                    \
      end_loop(loop, CALLER);                             \
    }                                                     \
  } while (0)

/* Without a place for the chunk, the call only sets up reductions, and the program divides the loop itself. */
#define START(name, schedule, is_ordered, all, parameters, arguments)        \
  CALL(name);                                                                \
  bool name parameters {                                                     \
    if (chunk_first) begin_gomp_loop(schedule, all, is_ordered, IN_RUNTIME); \
    bool has_chunk = RUNTIME(name) arguments;                                \
    if (chunk_first) NOTE_ANSWER(has_chunk);                                 \
    return has_chunk;                                                        \
  }
#define SIGNED_START(name, schedule, is_ordered, parameters, arguments)                                                        \
  START(name, schedule, is_ordered, signed_iterations(first, end, step), (long first, long end, long step, SPREAD parameters), \
        (first, end, step, SPREAD arguments))
#define UNSIGNED_START(name, schedule, is_ordered, parameters, arguments)          \
  START(name, schedule, is_ordered, ((struct iterations){first, end, !counts_up}), \
        (bool counts_up, ull first, ull end, ull step, SPREAD parameters), (counts_up, first, end, step, SPREAD arguments))

/* LLVM's runtime has these entry points too, and hands on the turn in another way. */
void GOMP_ordered_start(void);
void GOMP_ordered_end(void);
static bool is_of_gcc(struct call *call, const void *runtime) {
  const struct link_map *object = next_definition(call, runtime).object;
  return object && !symbol_in(object, "__kmpc_fork_call");
}

/* In an ordered loop, a thread waits for its turn and hands it on only as it asks for the next chunk. An empty ordered section
 * just before does that same waiting, and puts it on the record. */
static void finish_turn(struct call *call, const void *runtime) {
  if (self.teams == 0 || !is_of_gcc(call, runtime)) return;
  GOMP_ordered_start();
  GOMP_ordered_end();
}

/* A loop whose start is not caught has dependences between its iterations. Those are not recorded, so it keeps its order. */
#define NEXT(name, type, is_ordered)                                                                \
  CALL(name);                                                                                       \
  bool name(type *chunk_first, type *chunk_end) {                                                   \
    const struct loop *known = current_loop();                                                      \
    if (!known || known->state == NO_LOOP) note_first(&self.has_noted_loops, &call_##name, CALLER); \
    if (is_ordered) finish_turn(&call_##name, IN_RUNTIME);                                          \
    bool has_chunk = RUNTIME(name)(chunk_first, chunk_end);                                         \
    NOTE_ANSWER(has_chunk);                                                                         \
    return has_chunk;                                                                               \
  }
#define NEXTS(kind, is_ordered) NEXT(GOMP_loop_##kind##_next, long, is_ordered) NEXT(GOMP_loop_ull_##kind##_next, ull, is_ordered)

#define CHUNK(type) type *chunk_first, type *chunk_end
#define WITH_SIZE(kind, schedule, is_ordered)                                                                                \
  SIGNED_START(GOMP_loop_##kind##_start, schedule, is_ordered, (long size, CHUNK(long)), (size, chunk_first, chunk_end))     \
  UNSIGNED_START(GOMP_loop_ull_##kind##_start, schedule, is_ordered, (ull size, CHUNK(ull)), (size, chunk_first, chunk_end)) \
  NEXTS(kind, is_ordered)
#define BY_SETTING(kind, is_ordered)                                                                                 \
  SIGNED_START(GOMP_loop_##kind##_start, RUNTIME_SCHEDULE, is_ordered, (CHUNK(long)), (chunk_first, chunk_end))      \
  UNSIGNED_START(GOMP_loop_ull_##kind##_start, RUNTIME_SCHEDULE, is_ordered, (CHUNK(ull)), (chunk_first, chunk_end)) \
  NEXTS(kind, is_ordered)
#define BY_ARGUMENT(start, name, type, is_ordered)                                                                         \
  start(name, schedule_of_argument(kind), is_ordered, (long kind, type size, CHUNK(type), void *reductions, void *memory), \
        (kind, size, chunk_first, chunk_end, reductions, memory))

WITH_SIZE(dynamic, DYNAMIC_SCHEDULE, false)
WITH_SIZE(guided, GUIDED_SCHEDULE, false)
WITH_SIZE(nonmonotonic_dynamic, DYNAMIC_SCHEDULE, false)
WITH_SIZE(nonmonotonic_guided, GUIDED_SCHEDULE, false)
WITH_SIZE(ordered_static, STATIC_SCHEDULE, true)
WITH_SIZE(ordered_dynamic, DYNAMIC_SCHEDULE, true)
WITH_SIZE(ordered_guided, GUIDED_SCHEDULE, true)
BY_SETTING(runtime, false)
BY_SETTING(nonmonotonic_runtime, false)
BY_SETTING(maybe_nonmonotonic_runtime, false)
BY_SETTING(ordered_runtime, true)
BY_ARGUMENT(SIGNED_START, GOMP_loop_start, long, false)
BY_ARGUMENT(SIGNED_START, GOMP_loop_ordered_start, long, true)
BY_ARGUMENT(UNSIGNED_START, GOMP_loop_ull_start, ull, false)
BY_ARGUMENT(UNSIGNED_START, GOMP_loop_ull_ordered_start, ull, true)

#define BLOCK(type, name, deal, parameters, arguments) \
  CALL(name);                                          \
  type name parameters {                               \
    type number = RUNTIME(name) arguments;             \
    note_block(deal, number, IN_RUNTIME, CALLER);      \
    return number;                                     \
  }

BLOCK(unsigned, GOMP_sections_start, SECTION, (unsigned count), (count))
BLOCK(unsigned, GOMP_sections2_start, SECTION, (unsigned count, void *reductions, void *memory), (count, reductions, memory))
BLOCK(unsigned, GOMP_sections_next, SECTION, (void), ())
BLOCK(bool, GOMP_single_start, UNENDED_SINGLE, (void), ())
