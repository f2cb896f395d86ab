/* Walks a thread's stack from the running code to its root. */
#include "unwind.h"

#include <errno.h>

/* Of a deeper stack, the frames in between are left out. The inner ones say what runs, and the outer ones on whose behalf. */
#define INNER_FRAMES 192
#define OUTER_FRAMES 64

/* At about 10 ns a frame, this many take half a percent of the time between two samples. */
#define MOST_STEPS 2048
#define MOST_SCANS 64      /* for one path */
#define MOST_OWN_FRAMES 24 /* of the recorder and a runtime, between the unwinder and the call that was caught */

/* Arm signs a return address in the bits above these. */
#if defined __aarch64__
#define ADDRESS_BITS 48
#else
#define ADDRESS_BITS 56
#endif

/* read_stack returns 0 for what cannot be read. */
static inline word read_stack(word address) {
  const struct stack *stack = &self.stack;
  bool is_own = address >= stack->live && address < stack->high && address % sizeof(word) == 0;
  if (!is_own) return next_unsigned(&(struct cursor){.at = address}, sizeof(word));
  return stack->is_wary ? read_stack_warily(address) : *(const word *)address;
}

static inline word origin_of(unsigned origin, const struct frame *frame, word frame_address) {
  if (origin == FRAME_ADDRESS) return frame_address;
  if (origin == STACK_POINTER) return frame->stack_pointer;
  if (origin == FRAME_POINTER) return frame->frame_pointer;
  if (origin == BASE) return frame->base;
  return frame->context && origin < REGISTERS ? register_of(frame->context, origin) : 0;
}

static inline word evaluate(struct formula formula, const struct frame *frame, word frame_address) {
  word origin = origin_of(formula.origin, frame, frame_address);
  if (origin == 0) return 0;
  word value = origin + (word)formula.offset;
  return formula.loads ? read_stack(value) + (word)formula.addend : value;
}

static bool is_root(const struct frame *frame) {
  return frame->stack_pointer == self.root.stack_pointer && frame->address == self.root.return_address;
}

/* arrive checks a frame that a rule or a guess has led to, and gives it its own rule. */
enum outcome arrive(struct frame *frame) {
  if (is_root(frame)) return AT_ROOT;
  frame->rule = rule_at(within(frame));
  if (frame->rule->kind == NOT_CODE) return IN_UNKNOWN_CODE;
  return frame->is_interrupted || frame->rule->ends_call || frame->rule->kind == SIGNAL_RETURN ? GOES_ON : WENT_ASTRAY;
}

/* step goes on to the caller. Only if the path goes on is the frame of any use afterwards. */
static inline enum outcome step(struct frame *frame) {
  const struct rule *rule = frame->rule;
  if (rule->kind == UNDESCRIBED) return LACKS_RULE;
  if (rule->row.return_address.origin == UNDEFINED) return is_on_own_stack(frame->stack_pointer - 1) ? AT_START : WENT_ASTRAY;
  word frame_address = evaluate(rule->row.frame_address, frame, 0);
  if (frame_address == 0) return LACKS_RULE;

  /* Only a handler's stack may lie anywhere, and only a leaf may use none. */
  bool leaves_handler = rule->kind == SIGNAL_RETURN;
  if (!leaves_handler && frame_address < frame->stack_pointer + !frame->is_interrupted) return WENT_ASTRAY;
  *frame = (struct frame){
      .address = evaluate(rule->row.return_address, frame, frame_address) & (((uint64_t)1 << ADDRESS_BITS) - 1),
      .stack_pointer = frame_address,
      .frame_pointer = evaluate(rule->row.frame_pointer, frame, frame_address),
      .base = evaluate(rule->row.base, frame, frame_address),
      .is_interrupted = leaves_handler,
  };
  return arrive(frame);
}

/* try_frame returns how the path from a frame would end. One that holds for many steps is taken to be right. */
enum outcome try_frame(struct frame frame) {
  enum { CONVINCING_STEPS = 64 };
  self.stack.is_wary = true;
  enum outcome outcome = arrive(&frame);
  for (int steps = 0; outcome == GOES_ON && steps < CONVINCING_STEPS; steps++) {
    bool is_bare = frame.rule->kind == BARE && !frame.is_interrupted;
    outcome = step(&frame);
    if (is_bare && !is_sound(outcome)) return LACKS_RULE;
  }
  return outcome;
}

/* walk is an unwinding under way. */
struct walk {
  struct frame frame;
  unsigned frames; /* that were found, and marks */
  unsigned steps, scans;
};

/* The outer frames go round in the room that is left for them. */
static inline void add_word(struct walk *walk, uint64_t value, word stack_pointer) {
  unsigned at = walk->frames < INNER_FRAMES ? walk->frames : INNER_FRAMES + (walk->frames - INNER_FRAMES) % OUTER_FRAMES;
  self.workspace->path.words[at] = value;
  self.workspace->path.stack_pointers[at] = stack_pointer;
  walk->frames++;
}

static void end_path(const struct walk *walk, uint64_t end) {
  enum { FULL = INNER_FRAMES + OUTER_FRAMES };
  struct path *path = &self.workspace->path;
  path->length = walk->frames < FULL ? walk->frames : FULL;
  if (walk->frames > FULL) {
    for (unsigned i = 0; i < OUTER_FRAMES; i++) {
      unsigned from = INNER_FRAMES + (walk->frames - INNER_FRAMES + i) % OUTER_FRAMES;
      path->words[FULL + i] = path->words[from];
      path->stack_pointers[FULL + i] = path->stack_pointers[from];
    }
    for (unsigned i = 0; i < OUTER_FRAMES; i++) {
      path->words[INNER_FRAMES + i] = i == 0 ? MARK(GAP) : path->words[FULL + i];
      path->stack_pointers[INNER_FRAMES + i] = i == 0 ? 0 : path->stack_pointers[FULL + i];
    }
  }
  path->words[path->length] = end;
  path->stack_pointers[path->length] = 0;
  path->length++;
}

/* arrive_in_new_code is for an address that the map of code lacks. Most that a wrong rule leads to are not worth a look. */
static enum outcome arrive_in_new_code(struct frame *frame) {
  bool may_be_code = frame->is_interrupted || callee_before(frame->address).is_call;
  return may_be_code && look_for_new_code() ? arrive(frame) : WENT_ASTRAY;
}

/* makecontext lets a coroutine return to the beginning of a function, which no call does. */
static bool begins_function(word address) { return address != 0 && rule_at(address)->function == address; }

/* careful_step does not take a bare description at its word. */
static inline enum outcome careful_step(struct frame *frame) {
  struct frame caller = *frame;
  bool is_bare = frame->rule->kind == BARE;
  enum outcome outcome = step(&caller);
  if (outcome == IN_UNKNOWN_CODE) outcome = arrive_in_new_code(&caller);
  if (!is_bare && outcome == WENT_ASTRAY && begins_function(caller.address)) return AT_COROUTINE;
  if (is_bare && outcome == GOES_ON) {
    enum outcome end = try_frame(caller);
    outcome = is_sound(end) || end == LACKS_RULE || end == IN_UNKNOWN_CODE ? arrive(&caller) : WENT_ASTRAY;
  }
  if (outcome == GOES_ON) *frame = caller;
  return outcome;
}

/* advance goes on to the caller by any means. */
static inline enum outcome advance(struct walk *walk) {
  walk->steps++;
  if (walk->steps == MOST_STEPS) {
    add_word(walk, MARK(GAP), 0);
    return scan_near_root(&walk->frame) ? arrive(&walk->frame) : WENT_ASTRAY;
  }
  if (walk->steps > 2 * MOST_STEPS) return WENT_ASTRAY;
  enum outcome outcome = careful_step(&walk->frame);
  if (is_sound(outcome) || outcome == AT_COROUTINE || walk->scans == MOST_SCANS) return outcome;
  walk->scans++;
  word guessed_function = 0;
  if (!scan_for_caller(&walk->frame, &guessed_function)) return WENT_ASTRAY;
  if (guessed_function) add_word(walk, MARK(GUESS) | guessed_function, 0);
  return arrive(&walk->frame);
}

static uint64_t mark_of(enum outcome outcome) {
  if (outcome == AT_START) return MARK(FROM_START);
  return MARK(outcome == AT_ROOT ? FROM_ROOT : CUT) | self.root.main;
}

/* follow takes a walk whose frame is in the path already. */
static void follow(struct walk *walk, enum outcome outcome) {
  while (outcome == GOES_ON) {
    outcome = advance(walk);
    /* Each address is written as if it were one to return to. */
    if (outcome == GOES_ON) add_word(walk, within(&walk->frame) + 1, walk->frame.stack_pointer);
  }
  end_path(walk, mark_of(outcome));
}

static enum outcome begin_walk(struct frame *frame) {
  self.workspace->window.start = 0;
  self.workspace->is_reading_tables = false; /* A handler of the program's may have jumped out of that. */
  self.stack.probed = 0;
  self.stack.is_wary = frame->context != NULL; /* For a call, that would take longer than all the rest. */
  self.stack.live = is_on_own_stack(frame->stack_pointer) ? frame->stack_pointer : self.stack.high;
  if (!CAN_UNWIND) return WENT_ASTRAY;
  enum outcome outcome = arrive(frame);
  return outcome == IN_UNKNOWN_CODE ? arrive_in_new_code(frame) : outcome;
}

/* unwind_sample fills in the workspace's path. It may change errno. */
void unwind_sample(const ucontext_t *context) {
  struct walk walk = {.frame = {
      .address = running_address(context),
      .stack_pointer = register_of(context, STACK_POINTER),
      .frame_pointer = register_of(context, FRAME_POINTER),
      .base = register_of(context, BASE),
      .context = context,
      .is_interrupted = true,
  }};
  add_word(&walk, walk.frame.address, walk.frame.stack_pointer);
  follow(&walk, begin_walk(&walk.frame));
}

static inline __attribute__((always_inline)) struct frame own_frame(void) {
  word registers[4] = {0};
#if defined __x86_64__
  __asm__ volatile("mov %%rsp, 8(%0); mov %%rbp, 16(%0); mov %%rbx, 24(%0); lea (%%rip), %%rax; mov %%rax, (%0)"
                   : : "D"(registers) : "rax", "memory");
#elif defined __aarch64__
  __asm__ volatile("adr x9, .; mov x10, sp; stp x9, x10, [%0]; stp x29, x19, [%0, 16]" : : "r"(registers) : "x9", "x10", "memory");
#endif
  return (struct frame){registers[0], registers[1], registers[2], registers[3], .is_interrupted = true};
}

/* unwind_call does the same from the return address of a call that is under way. */
void unwind_call(const void *from) {
  int kept_errno = errno;
  struct walk walk = {.frame = own_frame()};
  enum outcome outcome = begin_walk(&walk.frame);
  for (int own = 0; outcome == GOES_ON && walk.frame.address != (word)from; own++) {
    outcome = own < MOST_OWN_FRAMES ? careful_step(&walk.frame) : WENT_ASTRAY;
  }
  /* If the root's function has ended in a jump to the call, its beginning stands for it. */
  bool is_from_root = outcome == AT_ROOT && (word)from == self.root.return_address;
  add_word(&walk, is_from_root ? self.root.function + 1 : (word)from, outcome == GOES_ON ? walk.frame.stack_pointer : 0);
  follow(&walk, outcome == GOES_ON || is_from_root ? outcome : WENT_ASTRAY);
  errno = kept_errno;
}
