/* What the unwinder has to know of each processor: its registers, and how calls are encoded. */
#include "unwind.h"

#if defined __x86_64__

word register_of(const ucontext_t *context, unsigned number) {
  static const unsigned char places[REGISTERS] = {
      REG_RAX, REG_RDX, REG_RCX, REG_RBX, REG_RSI, REG_RDI, REG_RBP, REG_RSP, REG_R8,
      REG_R9,  REG_R10, REG_R11, REG_R12, REG_R13, REG_R14, REG_R15, REG_RIP,
  };
  return (word)context->uc_mcontext.gregs[places[number]];
}

word running_address(const ucontext_t *context) { return register_of(context, RETURN_ADDRESS); }

enum {
  CALL_RELATIVE = 0xe8,
  INDIRECT = 0xff,       /* A ModR/M byte follows, whose middle bits choose the operation. */
  CALL_BY_TABLE = 0x15,  /* such a byte, for a target that is stored at some distance from the code */
  JUMP_BY_TABLE = 0x25,
  LONGEST_CALL = 7,
};

/* length_of_indirect_call returns 0 if the bytes begin none. */
static unsigned length_of_indirect_call(const unsigned char *bytes) {
  enum { CALL_OPERATION = 2, IN_REGISTER = 3, HAS_INDEX = 4, NO_BASE = 5 };
  unsigned mode = bytes[1] >> 6;
  unsigned operand = bytes[1] & 7;
  if (bytes[0] != INDIRECT || (bytes[1] >> 3 & 7) != CALL_OPERATION) return 0;
  if (mode == IN_REGISTER) return 2;
  unsigned base = operand == HAS_INDEX ? bytes[2] & 7 : operand;
  unsigned displacement = mode == 1 ? 1 : mode == 2 || base == NO_BASE ? 4 : 0;
  return 2 + (operand == HAS_INDEX) + displacement;
}

/* target_of takes the end of an instruction that ends in a distance. */
static word target_of(word end) {
  struct cursor cursor = {.at = end - 4};
  return end + (word)next_signed(&cursor, 4);
}

static word stored_at(word address) { return next_unsigned(&(struct cursor){.at = address}, sizeof(word)); }

struct callee callee_before(word return_address) {
  unsigned char bytes[LONGEST_CALL + 1] = {0};
  const unsigned char *end = bytes + LONGEST_CALL;
  if (!read_bytes(bytes, return_address - LONGEST_CALL, LONGEST_CALL)) return (struct callee){false, 0};
  if (end[-5] == CALL_RELATIVE) return (struct callee){true, target_of(return_address)};
  if (end[-6] == INDIRECT && end[-5] == CALL_BY_TABLE) return (struct callee){true, stored_at(target_of(return_address))};
  for (unsigned length = 2; length <= LONGEST_CALL; length++) {
    if (length_of_indirect_call(end - length) == length) return (struct callee){true, 0};
  }
  return (struct callee){false, 0};
}

/* follow_stub returns where an entry of the procedure linkage table leads, and any other address as it is. */
word follow_stub(word target) {
  enum { LANDING_PAD = 0xfa1e0ff3, BOUND_PREFIX = 0xf2, JUMP_BYTES = 6 };
  word at = target;
  if ((uint32_t)stored_at(at) == LANDING_PAD) at += 4;
  if ((uint8_t)stored_at(at) == BOUND_PREFIX) at++;
  return (uint16_t)stored_at(at) == (JUMP_BY_TABLE << 8 | INDIRECT) ? stored_at(target_of(at + JUMP_BYTES)) : target;
}

enum { SYSTEM_CALL = 0x050f, SYSTEM_CALL_BYTES = 2 };

#elif defined __aarch64__

word register_of(const ucontext_t *context, unsigned number) {
  return number == STACK_POINTER ? context->uc_mcontext.sp : context->uc_mcontext.regs[number];
}

word running_address(const ucontext_t *context) { return context->uc_mcontext.pc; }

/* The stack is not scanned here, so no target is needed. */
struct callee callee_before(word return_address) {
  uint64_t instruction = next_unsigned(&(struct cursor){.at = return_address - 4}, 4);
  bool is_direct = (instruction & 0xfc000000) == 0x94000000;   /* BL */
  bool is_indirect = (instruction & 0xfefff000) == 0xd63f0000; /* BLR, also with authentication */
  return (struct callee){is_direct || is_indirect, 0};
}

word follow_stub(word target) { return target; }

enum { SYSTEM_CALL = 0xd4000001, SYSTEM_CALL_BYTES = 4 };

#else /* Only the running code is known. */

word register_of(const ucontext_t *context, unsigned number) {
  (void)context, (void)number;
  return 0;
}

word running_address(const ucontext_t *context) {
#if defined __powerpc64__
  return context->uc_mcontext.gp_regs[32];
#else
  (void)context;
  return 0;
#endif
}

struct callee callee_before(word return_address) {
  (void)return_address;
  return (struct callee){false, 0};
}

word follow_stub(word target) { return target; }

enum { SYSTEM_CALL = 0, SYSTEM_CALL_BYTES = 4 };

#endif

/* is_at_system_call reports whether a thread has just come back from one, or is about to make it again. */
bool is_at_system_call(word address) {
  uint32_t before = 0;
  uint32_t next = 0;
  copy_memory(&before, address - SYSTEM_CALL_BYTES, SYSTEM_CALL_BYTES);
  copy_memory(&next, address, SYSTEM_CALL_BYTES);
  return !CAN_UNWIND || before == SYSTEM_CALL || next == SYSTEM_CALL;
}
