/* OpenMP's loops, sections and single blocks, which go to the thread that asks first. See loops.c. */
#ifndef PATHTUNE_LOOPS_H
#define PATHTUNE_LOOPS_H

#include "recorder.h"

#pragma GCC visibility push(hidden)

/* These are the numbers of omp_sched_t. */
enum schedule { RUNTIME_SCHEDULE, STATIC_SCHEDULE, DYNAMIC_SCHEDULE, GUIDED_SCHEDULE, AUTO_SCHEDULE };

/* iterations is the values of a loop's variable from the first up to the end, which is not one of them. */
struct iterations {
  uint64_t first, end;
  bool counts_down;
};

/* piece is one chunk of a loop, or a block of those that a thread ran in a row. */
struct piece {
  uint64_t record; /* the position of its ASK */
  uint64_t began;
  uint64_t offset, size; /* in steps of 1 from the loop's first value */
  uint64_t chunks;
};

enum loop_state {
  NO_LOOP,
  UNNOTED_LOOP, /* It is static, or no other thread could take its chunks. */
  NOTED_LOOP,
};

/* loop is the one that a thread has under way in one of its teams. */
struct loop {
  enum loop_state state;
  enum deal deal;
  bool is_ordered;
  unsigned threads;
  struct iterations all;

  uint64_t began, chunks;
  struct piece block;   /* that the running chunk may join; it has no chunks if there is none */
  struct piece running; /* the same before the first */
  uint64_t latest_length;

  /* kmp_loops.c explains these. */
  bool is_of_kmp, follows_doacross, has_taken_turn;
  struct iterations rest;
  uint64_t chunk_size, chunks_at_once;
  bool rest_ends_loop;
};

struct loop *current_loop(void);
enum schedule schedule_by_setting(int *chunk_size, const void *runtime);
void begin_loop(struct loop *loop, enum schedule schedule, struct iterations all, const void *runtime);
void note_chunk(struct loop *loop, uint64_t first, uint64_t end, const void *from);
void end_loop(struct loop *loop, const void *from);
void note_block(enum deal deal, uint64_t number, const void *runtime, const void *from);

/* gomp_loops.c */

/* combined_loop is that of a "parallel for", which the runtime begins for each member. */
struct combined_loop {
  bool exists;
  enum schedule schedule;
  struct iterations all;
};
void begin_gomp_loop(enum schedule schedule, struct iterations all, bool is_ordered, const void *runtime);

#pragma GCC visibility pop

static inline struct iterations signed_iterations(long first, long end, long step) {
  return (struct iterations){(uint64_t)first, (uint64_t)end, step < 0};
}

#endif
