/* Reduces a DWARF expression to a formula, so that it need not be read again.
 *
 * That covers what compilers, linkers and libc write: for realigned stacks, the procedure linkage table and signal frames.
 * The operations are those of DWARF 5, section 2.5. */
#include "unwind.h"

enum operation {
  DEREF = 0x06,
  CONST1U = 0x08,
  CONST1S = 0x09,
  CONST2U = 0x0a,
  CONST2S = 0x0b,
  CONST4U = 0x0c,
  CONST4S = 0x0d,
  CONSTU = 0x10,
  CONSTS = 0x11,
  AND = 0x1a,
  MINUS = 0x1c,
  PLUS = 0x22,
  PLUS_UCONST = 0x23,
  SHL = 0x24,
  GE = 0x2a,
  LIT0 = 0x30,
  BREG0 = 0x70,
  IN_A_RANGE = 32, /* of literals, and of registers */
};

#define DEEPEST_OPERANDS 4

static const struct formula unknown = {.origin = UNKNOWN};

struct formula formula_of(uint64_t origin, int64_t offset) {
  if (origin >= UNKNOWN || offset != (int32_t)offset) return unknown;
  return (struct formula){.origin = (uint8_t)origin, .offset = (int32_t)offset};
}

struct formula loaded_from(struct formula address) {
  if (address.loads) return unknown;
  address.loads = true;
  return address;
}

static struct formula sum_of(struct formula formula, int64_t amount) {
  if (!formula.loads) return formula_of(formula.origin, formula.offset + amount);
  int64_t addend = formula.addend + amount;
  formula.addend = (int16_t)addend;
  return addend == formula.addend ? formula : unknown;
}

static bool is_constant(struct formula formula) { return formula.origin == CONSTANT && !formula.loads; }

static struct formula combine(unsigned operation, struct formula left, struct formula right) {
  if (!is_constant(right)) return unknown;
  if (operation == PLUS) return sum_of(left, right.offset);
  if (operation == MINUS) return sum_of(left, -(int64_t)right.offset);
  if (!is_constant(left)) return unknown;
  if (operation == AND) return formula_of(CONSTANT, left.offset & right.offset);
  if (operation == GE) return formula_of(CONSTANT, left.offset >= right.offset);
  if (operation == SHL && (uint32_t)right.offset < 32) return formula_of(CONSTANT, left.offset * ((int64_t)1 << right.offset));
  return unknown;
}

/* next_operand returns what an operation pushes, or `unknown` if it is of another sort. */
static struct formula next_operand(unsigned operation, struct cursor *cursor, word address) {
  if (operation - LIT0 < IN_A_RANGE) return formula_of(CONSTANT, operation - LIT0);
  if (operation - BREG0 < IN_A_RANGE) {
    unsigned number = operation - BREG0;
    struct formula operand = formula_of(number < REGISTERS ? number : UNKNOWN, next_sleb(cursor));
    /* An entry of the procedure linkage table asks how far it has come, by the lowest bits of the address. */
    return number == RETURN_ADDRESS ? formula_of(CONSTANT, (uint16_t)(address + (word)operand.offset)) : operand;
  }
  switch (operation) {
  case CONST1U: return formula_of(CONSTANT, (int64_t)next_unsigned(cursor, 1));
  case CONST2U: return formula_of(CONSTANT, (int64_t)next_unsigned(cursor, 2));
  case CONST4U: return formula_of(CONSTANT, (int64_t)next_unsigned(cursor, 4));
  case CONSTU: return formula_of(CONSTANT, (int64_t)next_uleb(cursor));
  case CONST1S: return formula_of(CONSTANT, next_signed(cursor, 1));
  case CONST2S: return formula_of(CONSTANT, next_signed(cursor, 2));
  case CONST4S: return formula_of(CONSTANT, next_signed(cursor, 4));
  case CONSTS: return formula_of(CONSTANT, next_sleb(cursor));
  default: return unknown;
  }
}

/* next_expression reads one with its length. It begins with the frame address on its stack. */
struct formula next_expression(struct cursor *cursor, word address) {
  uint64_t size = next_uleb(cursor);
  struct cursor inside = *cursor;
  cursor->at += size;
  struct formula operands[DEEPEST_OPERANDS] = {{.origin = FRAME_ADDRESS}};
  struct formula *top = operands;
  while (inside.at < cursor->at && top->origin != UNKNOWN) {
    unsigned operation = (unsigned)next_unsigned(&inside, 1);
    struct formula operand = next_operand(operation, &inside, address);
    if (operand.origin != UNKNOWN && top + 1 < operands + DEEPEST_OPERANDS) {
      *++top = operand;
    } else if (operation == DEREF) {
      *top = loaded_from(*top);
    } else if (operation == PLUS_UCONST) {
      *top = combine(PLUS, *top, formula_of(CONSTANT, (int64_t)next_uleb(&inside)));
    } else if (top > operands) {
      top--;
      *top = combine(operation, top[0], top[1]);
    } else {
      return unknown;
    }
  }
  return inside.has_failed ? unknown : *top;
}
