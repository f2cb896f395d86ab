/* The unwinder finds a thread's call path, in a signal handler or in any call that is caught.
 *
 * It trusts neither the stack nor the tables that describe it, so whatever is wrong with those only shortens the path.
 *  - memory.c reads without the risk of a fault.
 *  - eh_frame.c finds the description of a function. rules.c and expressions.c turn that into the rule for one address.
 *  - unwind.c follows the rules from frame to frame, and scan.c searches the stack where they fail.
 *  - paths.c writes the result, and recent_calls.c saves the work for a call that repeats. */
#ifndef PATHTUNE_UNWIND_H
#define PATHTUNE_UNWIND_H

#include "recorder.h"

#include <ucontext.h>

#pragma GCC visibility push(hidden)

#if defined __x86_64__ || defined __aarch64__
#define CAN_UNWIND 1
#else
#define CAN_UNWIND 0
#endif

/* The registers have DWARF's numbers. BASE is the one besides the frame pointer that compilers align a stack with. */
#if defined __x86_64__
enum { BASE = 3, FRAME_POINTER = 6, STACK_POINTER = 7, RETURN_ADDRESS = 16, REGISTERS = 17 };
#define CALLS_PUSH true /* the return address */
#else
enum { BASE = 19, FRAME_POINTER = 29, RETURN_ADDRESS = 30, STACK_POINTER = 31, REGISTERS = 32 };
#define CALLS_PUSH false
#endif

/* frame has the registers that it takes to find the caller. One that is not known is 0. */
struct frame {
  word address, stack_pointer, frame_pointer, base;
  const ucontext_t *context; /* has the other registers, in the innermost frame of a sample */
  const struct rule *rule;   /* lasts only until the next is looked up */
  bool is_interrupted;       /* so that the address is that of the next instruction, and no return address */
};

/* formula is origin + offset; or, if it loads, the word at that address plus the addend. */
enum origin { FRAME_ADDRESS = REGISTERS, CONSTANT, UNDEFINED, UNKNOWN };
struct formula {
  int32_t offset;
  int16_t addend;
  uint8_t origin; /* a register, or an enum origin */
  bool loads;
};

/* row is one of DWARF's table. The frame address is the caller's stack pointer. */
struct row {
  struct formula frame_address, return_address, frame_pointer, base;
};

enum rule_kind {
  NOT_CODE,
  UNDESCRIBED,
  BARE, /* Its description never moves the stack: it is a small leaf, or assembly that does not tell. */
  DESCRIBED,
  SIGNAL_RETURN,
};

/* rule says how to get from an address to its caller. */
struct rule {
  word address;
  word function; /* where that begins, or 0 if it is not described */
  word target;   /* of the call that it ends, or 0 */
  struct row row;
  uint32_t generation; /* of the map of code */
  uint8_t kind;
  bool ends_call; /* The address is the last byte of a call instruction. */
};

#define PATH_ROOM 512

/* path has the innermost frame first, and ends in a mark; see enum mark. */
struct path {
  unsigned length;
  uint64_t words[PATH_ROOM];
  word stack_pointers[PATH_ROOM]; /* 0 for a mark */
};

/* recent_call is explained in recent_calls.c. It fills two lines of the cache, and a shallow path only the first. */
struct recent_call {
  uint64_t hash; /* of its key and its return addresses, or 0 */
  uint64_t path_hash;
  uint16_t number; /* of its path */
  uint16_t key;    /* its lowest bits */
  uint16_t frames;
  uint16_t slots[53]; /* in words above a base, which is a frame of the recorder's */
};

#define RECENT_CALL_BITS 7
#define RECENT_CALL_PROBES 8
#define WINDOW_BYTES 1024 /* which divides any page */
#define TABLE_WINDOW_BITS 6 /* A rule takes about ten windows, most of which it shares with others of its file. */
#define RULE_BITS 11
#define RULE_PROBES 4
#define DEEPEST_STATES 8 /* of DW_CFA_remember_state; compilers need one */

/* window is a copy of some memory. */
struct window {
  word start;          /* 0 while it is empty */
  uint32_t generation; /* of the map of code */
  unsigned char bytes[WINDOW_BYTES];
};

/* workspace has all that is too large for a stack of the program's. It belongs to a slot, so the next thread finds it warm. */
struct workspace {
  struct recent_call recent_calls[1 << RECENT_CALL_BITS][RECENT_CALL_PROBES];
  struct path path;
  struct window window;                                /* serves for one unwinding */
  struct window table_windows[1 << TABLE_WINDOW_BITS]; /* serve for longer, since tables do not change */
  bool is_reading_tables;
  struct row states[DEEPEST_STATES];
  uint64_t path_hashes[1 << PATH_BITS];
  struct rule rules[(1 << RULE_BITS) + RULE_PROBES];
};

/* memory.c */

/* cursor reads from memory that may not be there. After a failure it gives zeros. */
struct cursor {
  word at;
  bool has_failed;
};

bool is_readable(word address);
bool copy_memory(void *to, word from, size_t size);
bool read_bytes(void *to, word from, size_t size);
uint64_t next_unsigned(struct cursor *cursor, size_t size);
int64_t next_signed(struct cursor *cursor, size_t size);
uint64_t next_uleb(struct cursor *cursor);
int64_t next_sleb(struct cursor *cursor);
bool is_on_own_stack(word address);
word read_stack_warily(word address);

/* maps.c */

/* code is an executable mapping. */
struct code {
  word start, end;
  word header; /* of its ELF file, or 0 for code that was made at run time */
};

extern uint32_t code_generation; /* changes whenever any code may have gone */
bool find_code(word address, struct code *found);
bool look_for_new_code(void);

/* eh_frame.c */

/* description is a function's entry in .eh_frame, with the entry that it shares with others. */
struct description {
  word function;
  word common_program, common_end;
  word program, end;
  uint64_t code_factor;
  int64_t data_factor;
  bool is_signal_return;
};

bool find_description(word header, word address, struct description *found);

/* expressions.c */
struct formula formula_of(uint64_t origin, int64_t offset);
struct formula loaded_from(struct formula address);
struct formula next_expression(struct cursor *cursor, word address);

/* rules.c */
const struct rule *rule_at(word address);

/* instructions.c */

/* callee is what a call instruction shows of its target. */
struct callee {
  bool is_call;
  word target; /* 0 if it is computed */
};

struct callee callee_before(word return_address);
word follow_stub(word target);
bool is_at_system_call(word address);
word running_address(const ucontext_t *context);
word register_of(const ucontext_t *context, unsigned number);

/* unwind.c */

/* outcome is that of a step. The first three are sound. */
enum outcome {
  GOES_ON,
  AT_ROOT,      /* the frame that called main, or the thread's function */
  AT_START,     /* the outermost of all */
  AT_COROUTINE, /* the outermost of another stack */
  LACKS_RULE,   /* or a register that the rule needs */
  IN_UNKNOWN_CODE,
  WENT_ASTRAY,
};

enum outcome arrive(struct frame *frame);
enum outcome try_frame(struct frame frame);
void unwind_sample(const ucontext_t *context);
void unwind_call(const void *from);

/* recent_calls.c */
uint64_t key_of_call(const void *from, word base);
const struct recent_call *find_recent_call(uint64_t key, word base);
struct recent_call *make_room_for_call(uint64_t key);
void keep_slots(struct recent_call *call, const struct path *path, uint64_t key, word base);

/* python.c */
void add_python_frames(struct path *path, bool is_sample);

/* scan.c */
bool scan_for_caller(struct frame *frame, word *guessed_function);
bool scan_near_root(struct frame *frame);

#pragma GCC visibility pop

static inline uint64_t mix(uint64_t hash, uint64_t value) { return ((hash << 23 | hash >> 41) ^ value) * GOLDEN_RATIO; }

static inline bool is_sound(enum outcome outcome) { return outcome <= AT_START; }

/* within returns an address in the instruction that a frame is at. A return address may belong to the next function. */
static inline word within(const struct frame *frame) { return frame->address - !frame->is_interrupted; }

#endif
