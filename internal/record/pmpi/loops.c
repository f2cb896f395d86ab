/* Each time a thread asks for a chunk of a loop, for a section or for a single block, an ASK record says what it got.
 *
 * A loop may have millions of chunks. So once a chunk has ended and proved short, it joins the block of those before it, and
 * its record is taken back. A prediction deals a block as one job, which shows most at the loop's end. So blocks shrink towards
 * that, as the chunks of a guided loop do. A chunk that is much longer than the others stays alone. */
#include "loops.h"

#define DEEPEST_TEAM 4 /* whose loops are noted */

/* These limits are judgements, between the size of the graph and how evenly blocks can be dealt. */
#define LEAST_BLOCK_NANOSECONDS 20000 /* Anything may be merged up to this, which is also more than a sample takes. */
#define BLOCK_NANOSECONDS 1000000
#define BLOCKS_OF_LONG_LOOP 256 /* Blocks grow to this part of the loop's time so far, if that is more. */
#define FEWEST_CHUNKS_IN_BLOCK 4
#define BLOCKS_OF_REST 8        /* A block has at most this part of a thread's share of the iterations that are left. */
#define HEAVY_FACTOR 8          /* times the mean chunk */

/* The words of an ASK record. */
enum { KIND_WORD, TIME_WORD, DEAL_WORD, OFFSET_WORD, CHUNKS_WORD };

static __thread struct loop loops[DEEPEST_TEAM] __attribute__((tls_model("initial-exec")));

/* current_loop returns NULL outside a recorded team. */
struct loop *current_loop(void) { return self.teams > 0 && self.teams <= DEEPEST_TEAM ? &loops[self.teams - 1] : NULL; }

int omp_get_num_threads(void);
int omp_get_max_threads(void);
void omp_get_schedule(unsigned *kind, int *chunk_size);
CALL(omp_get_num_threads);
CALL(omp_get_max_threads);
CALL(omp_get_schedule);

/* schedule_by_setting is for schedule(runtime). A runtime's own further kinds all deal their chunks. */
enum schedule schedule_by_setting(int *chunk_size, const void *runtime) {
  unsigned kind = 0;
  REAL_FOR(omp_get_schedule, runtime)(&kind, chunk_size);
  kind = (uint16_t)kind; /* The upper bits are modifiers. */
  return kind <= AUTO_SCHEDULE ? kind : DYNAMIC_SCHEDULE;
}

/* threads_to_deal_to returns 0 for a team of one that more threads in the run would not enlarge, as under "if (0)". */
static unsigned threads_to_deal_to(const void *runtime) {
  int threads = REAL_FOR(omp_get_num_threads, runtime)();
  if (threads > 1) return (unsigned)threads;
  return self.teams == 1 && REAL_FOR(omp_get_max_threads, runtime)() == 1;
}

void begin_loop(struct loop *loop, enum schedule schedule, struct iterations all, const void *runtime) {
  unsigned threads = schedule == STATIC_SCHEDULE ? 0 : threads_to_deal_to(runtime);
  *loop = (struct loop){
      .state = threads > 0 ? NOTED_LOOP : UNNOTED_LOOP,
      .deal = schedule == DYNAMIC_SCHEDULE ? DYNAMIC_CHUNK : GUIDED_CHUNK,
      .threads = threads,
      .all = all,
  };
}

static uint64_t distance(const struct loop *loop, uint64_t first, uint64_t end) {
  return loop->all.counts_down ? first - end : end - first;
}

static uint64_t longest_block(const struct loop *loop) {
  uint64_t grown = (loop->running.began - loop->began) / BLOCKS_OF_LONG_LOOP;
  return grown > BLOCK_NANOSECONDS ? grown : BLOCK_NANOSECONDS;
}

/* is_heavy takes the length of the running chunk. */
static bool is_heavy(const struct loop *loop, uint64_t length) {
  if (length <= LEAST_BLOCK_NANOSECONDS) return false;
  bool is_unusual = length * loop->chunks > HEAVY_FACTOR * (loop->running.began - loop->began);
  return is_unusual || length > longest_block(loop) / FEWEST_CHUNKS_IN_BLOCK;
}

/* No more than half the loop counts as left, since LLVM's runtime may give each thread a range that ends anywhere in it. */
static bool has_room(const struct loop *loop, uint64_t time) {
  const struct piece *block = &loop->block;
  if (block->chunks == 0) return false;
  if (time - block->began <= LEAST_BLOCK_NANOSECONDS) return true;
  uint64_t total = distance(loop, loop->all.first, loop->all.end);
  uint64_t left = block->offset > total / 2 ? total - block->offset : total / 2;
  return time - block->began <= longest_block(loop) && (block->size + loop->running.size) * BLOCKS_OF_REST * loop->threads <= left;
}

/* record_of returns NULL if that has been flushed, or was written by the process that this one is a copy of. */
static uint64_t *record_of(const struct piece *piece) {
  uint64_t *record = piece->record < self.written ? buffered_word(piece->record) : NULL;
  return record && record[TIME_WORD] == piece->began ? record : NULL;
}

/* end_chunk returns the running chunk's record if the chunk has joined the block, and else NULL. The chunks of an ordered
 * loop never do, since two blocks would each wait for the other. */
static uint64_t *end_chunk(struct loop *loop, uint64_t time) {
  if (loop->running.chunks == 0) {
    loop->began = time;
    return NULL;
  }
  loop->latest_length = time - loop->running.began;
  bool stays_alone = loop->is_ordered || is_heavy(loop, loop->latest_length);
  loop->chunks++;
  uint64_t *of_block = !stays_alone && has_room(loop, time) ? record_of(&loop->block) : NULL;
  uint64_t *of_chunk = of_block ? record_of(&loop->running) : NULL;
  if (!of_chunk) {
    loop->block = stays_alone ? (struct piece){0} : loop->running;
    return NULL;
  }
  loop->block.size += loop->running.size;
  of_block[CHUNKS_WORD] = ++loop->block.chunks;
  return of_chunk;
}

/* note_ask returns the position of the record. */
static uint64_t note_ask(enum deal deal, const struct piece *got, const void *from) {
  struct place place = place_of_call(from, got->began);
  uint64_t position = self.written;
  note_place(ASK, got->began, VALUES(deal, got->offset, got->chunks), place);
  return position;
}

/* time_of_ask is read once, after the runtime has answered. Samples tell how long that takes. */
static uint64_t time_of_ask(void) {
  self.left_at = entry_time();
  account(self.left_at);
  return self.left_at;
}

static void begin_chunk(struct loop *loop, struct piece next, const void *from) {
  if (!step_inside()) return;
  bool follows_lock_waits = self.locks.waited_until == self.left_at;
  next.began = time_of_ask();
  uint64_t *spare = end_chunk(loop, next.began);
  if (spare && follows_lock_waits) self.locks.waited_until = self.left_at; /* Within a block, their sum may go on. */
  bool is_last_record = spare && loop->running.record + 2 + (spare[KIND_WORD] >> 8) == self.written;
  if (is_last_record) {
    next.record = loop->running.record;
    spare[TIME_WORD] = next.began;
    spare[OFFSET_WORD] = next.offset;
    spare[CHUNKS_WORD] = next.chunks;
  } else {
    if (spare) spare[DEAL_WORD] = TAKEN_BACK;
    next.record = note_ask(loop->deal, &next, from);
  }
  loop->running = next;
  step_outside();
}

void note_chunk(struct loop *loop, uint64_t first, uint64_t end, const void *from) {
  if (loop->state != NOTED_LOOP) return;
  struct piece chunk = {.offset = distance(loop, loop->all.first, first), .size = distance(loop, first, end), .chunks = 1};
  begin_chunk(loop, chunk, from);
}

/* end_loop is for an ask that brought nothing. */
void end_loop(struct loop *loop, const void *from) {
  if (loop->state == NOTED_LOOP) begin_chunk(loop, (struct piece){0}, from);
  loop->state = NO_LOOP;
}

/* note_block takes the number of a section or of a single block, from 1, or 0 if the thread got none. */
void note_block(enum deal deal, uint64_t number, const void *runtime, const void *from) {
  if (!current_loop() || threads_to_deal_to(runtime) == 0 || !step_inside()) return;
  note_ask(deal, &(struct piece){.began = time_of_ask(), .offset = number, .chunks = number > 0}, from);
  step_outside();
}
