/* Searches the stack for the caller of code that has no tables or wrong ones, as most hand-written assembly has.
 *
 * A stack is full of return addresses that earlier calls have left behind. So a word counts only if it follows a call
 * instruction, if that call can have led to the code in question, and if the path from there holds. */
#include "unwind.h"

/* OpenBLAS's kernels keep buffers of up to 32 KiB on the stack. */
#define SCAN_BYTES (128 << 10)
/* Once there is a likely caller, a better one is looked for only this much further. */
#define FURTHER_BYTES 2048
/* A function that uses the frame pointer for something else pushes it with up to five other registers. */
#define SAVED_REGISTERS 6
/* This holds more frames of any ordinary size than a path keeps of the outer ones. */
#define NEAR_ROOT_BYTES (16 << 10)

enum likelihood {
  IMPOSSIBLE,
  POSSIBLE, /* a call through a pointer, from another file */
  LIKELY,   /* the same within the file, or a direct call of code without tables that begins before the address */
  CERTAIN,  /* a direct call of that very function */
};

struct candidate {
  struct frame frame;
  enum likelihood likelihood;
  word target;
};

/* lost_code is that whose caller is looked for. */
struct lost_code {
  word address;
  word function; /* 0 if it is not known */
  struct code mapping;
};

static bool lies_in(const struct code *mapping, word address) { return address >= mapping->start && address < mapping->end; }

static enum likelihood likelihood_of(word return_address, word target, const struct lost_code *lost) {
  if (target == 0) return lies_in(&lost->mapping, return_address) ? LIKELY : POSSIBLE;
  if (lost->function) return target == lost->function ? CERTAIN : IMPOSSIBLE;
  bool may_hold_it = lies_in(&lost->mapping, target) && target <= lost->address && rule_at(target)->kind == UNDESCRIBED;
  return may_hold_it ? LIKELY : IMPOSSIBLE;
}

/* Of two functions that begin before an address, only the later can hold it. */
static bool is_better(const struct candidate *one, const struct candidate *other) {
  return one->likelihood != other->likelihood ? one->likelihood > other->likelihood : one->target > other->target;
}

/* caller_at returns the frame that a word of the stack would be the return address of. */
static struct frame caller_at(const word *place) {
  return (struct frame){.address = read_stack_warily((word)place), .stack_pointer = (word)(place + 1)};
}

/* try_frame_pointers gives a caller the frame pointer that its path needs: the present one, or one that was pushed. */
static enum outcome try_frame_pointers(struct frame *caller, word present) {
  enum outcome without = try_frame(*caller);
  if (without != LACKS_RULE) return without;
  const word *place = (const word *)caller->stack_pointer - 1;
  for (int i = 1; i <= SAVED_REGISTERS + 1; i++) {
    bool is_pushed = i <= SAVED_REGISTERS && (word)(place - i) >= self.stack.live;
    caller->frame_pointer = is_pushed ? read_stack_warily((word)(place - i)) : present;
    bool is_above = caller->frame_pointer >= caller->stack_pointer && caller->frame_pointer < self.stack.high;
    if (is_above && is_sound(try_frame(*caller))) return GOES_ON;
  }
  caller->frame_pointer = 0;
  return without;
}

static bool may_be_return_address(word value) {
  struct code mapping;
  return find_code(value, &mapping) && rule_at(value - 1)->ends_call;
}

static struct candidate candidate_at(const word *place, const struct lost_code *lost) {
  struct candidate candidate = {.frame = caller_at(place)};
  word address = candidate.frame.address;
  if (!may_be_return_address(address)) return candidate;
  candidate.target = rule_at(address - 1)->target;
  if (candidate.target) candidate.target = follow_stub(candidate.target);
  /* The root calls through a pointer, but its target is known. */
  if (candidate.frame.stack_pointer == self.root.stack_pointer) candidate.target = self.root.function;
  candidate.likelihood = likelihood_of(address, candidate.target, lost);
  return candidate;
}

/* A path cannot be followed through a caller that lacks tables itself, so only a direct call speaks for that. */
static bool holds(struct candidate *candidate, word frame_pointer) {
  enum outcome outcome = try_frame_pointers(&candidate->frame, frame_pointer);
  return is_sound(outcome) || (outcome == LACKS_RULE && candidate->target != 0);
}

static word end_of_scan(word start, word most_bytes) {
  bool is_under_root = start < self.root.stack_pointer;
  word end = is_under_root ? self.root.stack_pointer : self.stack.high;
  return end - start > most_bytes ? start + most_bytes : end;
}

/* Arm leaves the return address in a register, where a kernel that has not touched the stack still has it. Once it is on the
 * stack, nothing tells where the frame ends. */
static bool take_link_register(struct frame *frame) {
  if (!frame->context) return false;
  struct frame caller = {register_of(frame->context, RETURN_ADDRESS), frame->stack_pointer, frame->frame_pointer, .base = frame->base};
  if (!is_sound(try_frame(caller))) return false;
  *frame = caller;
  return true;
}

/* scan_for_caller replaces a frame by its caller, and reports whether it has found that.
 * Without tables it cannot know where a function ends, so it tells which one it has taken the frame to be in. */
bool scan_for_caller(struct frame *frame, word *guessed_function) {
  if (!CALLS_PUSH) return take_link_register(frame);
  struct lost_code lost = {.address = within(frame), .function = rule_at(within(frame))->function};
  word start = frame->stack_pointer & -sizeof(word);
  if (start < self.stack.live || start >= self.stack.high || !find_code(lost.address, &lost.mapping)) return false;

  struct candidate best = {.likelihood = IMPOSSIBLE};
  word end = end_of_scan(start, SCAN_BYTES);
  for (const word *place = (const word *)start; (word)place < end && best.likelihood != CERTAIN; place++) {
    struct candidate candidate = candidate_at(place, &lost);
    if (candidate.likelihood == IMPOSSIBLE || !is_better(&candidate, &best) || !holds(&candidate, frame->frame_pointer)) continue;
    best = candidate;
    if (best.likelihood == LIKELY) end = end_of_scan((word)place, FURTHER_BYTES);
  }
  if (best.likelihood == IMPOSSIBLE) return false;
  *frame = best.frame;
  if (best.likelihood != CERTAIN) *guessed_function = best.target;
  return true;
}

/* scan_near_root passes over the middle of a stack that is too deep to walk. */
bool scan_near_root(struct frame *frame) {
  word end = self.root.stack_pointer ? self.root.stack_pointer : self.stack.high;
  word start = end - NEAR_ROOT_BYTES;
  if (!CALLS_PUSH || frame->stack_pointer < self.stack.live || frame->stack_pointer >= end) return false;
  if (frame->stack_pointer >= start) return true;
  for (const word *place = (const word *)start; (word)place < end; place++) {
    struct frame caller = caller_at(place);
    if (may_be_return_address(caller.address) && is_sound(try_frame_pointers(&caller, 0))) {
      *frame = caller;
      return true;
    }
  }
  return false;
}
