/* Runs a function's call frame instructions up to an address, and keeps the resulting rule. See DWARF 5, section 6.4. */
#include "unwind.h"

enum instruction {
  NOP = 0x00,
  ADVANCE_LOC1 = 0x02,
  ADVANCE_LOC2 = 0x03,
  ADVANCE_LOC4 = 0x04,
  OFFSET_EXTENDED = 0x05,
  RESTORE_EXTENDED = 0x06,
  UNDEFINE = 0x07,
  SAME_VALUE = 0x08,
  IN_REGISTER = 0x09,
  REMEMBER_STATE = 0x0a,
  RESTORE_STATE = 0x0b,
  DEF_CFA = 0x0c,
  DEF_CFA_REGISTER = 0x0d,
  DEF_CFA_OFFSET = 0x0e,
  DEF_CFA_EXPRESSION = 0x0f,
  EXPRESSION = 0x10,
  OFFSET_EXTENDED_SF = 0x11,
  DEF_CFA_SF = 0x12,
  DEF_CFA_OFFSET_SF = 0x13,
  VAL_OFFSET = 0x14,
  VAL_OFFSET_SF = 0x15,
  VAL_EXPRESSION = 0x16,
  NEGATE_RA_STATE = 0x2d, /* Arm's signed return addresses, which are stripped in any case */
  GNU_ARGS_SIZE = 0x2e,
  /* These have an operand in their lower bits. */
  ADVANCE_LOC = 0x40,
  OFFSET = 0x80,
  RESTORE = 0xc0,
  OPERAND_BITS = 0x3f,
};

struct machine {
  const struct description *description;
  struct cursor cursor;
  word location, wanted;
  struct row row, initial;
  unsigned states; /* that are remembered */
  bool has_acted;
};

/* column_of returns NULL for a register that is not followed. */
static struct formula *column_of(struct row *row, uint64_t number) {
  switch (number) {
  case RETURN_ADDRESS: return &row->return_address;
  case FRAME_POINTER: return &row->frame_pointer;
  case BASE: return &row->base;
  default: return NULL;
  }
}

static struct formula register_plus(uint64_t number, int64_t offset) { return formula_of(number < REGISTERS ? number : UNKNOWN, offset); }

static int64_t scaled(const struct machine *machine, uint64_t offset) {
  return (int64_t)(offset * (uint64_t)machine->description->data_factor);
}

/* next_column reads the rest of an instruction that says where a register is. */
static struct formula next_column(struct machine *machine, unsigned instruction, uint64_t number) {
  struct cursor *cursor = &machine->cursor;
  const struct formula *initial = column_of(&machine->initial, number);
  switch (instruction) {
  case OFFSET_EXTENDED: return loaded_from(formula_of(FRAME_ADDRESS, scaled(machine, next_uleb(cursor))));
  case OFFSET_EXTENDED_SF: return loaded_from(formula_of(FRAME_ADDRESS, scaled(machine, (uint64_t)next_sleb(cursor))));
  case VAL_OFFSET: return formula_of(FRAME_ADDRESS, scaled(machine, next_uleb(cursor)));
  case VAL_OFFSET_SF: return formula_of(FRAME_ADDRESS, scaled(machine, (uint64_t)next_sleb(cursor)));
  case EXPRESSION: return loaded_from(next_expression(cursor, machine->wanted));
  case VAL_EXPRESSION: return next_expression(cursor, machine->wanted);
  case IN_REGISTER: return register_plus(next_uleb(cursor), 0);
  case SAME_VALUE: return register_plus(number, 0);
  case UNDEFINE: return formula_of(UNDEFINED, 0);
  case RESTORE_EXTENDED: return initial ? *initial : formula_of(UNKNOWN, 0);
  default: cursor->has_failed = true; return formula_of(UNKNOWN, 0);
  }
}

static void set_column(struct machine *machine, unsigned instruction, uint64_t number) {
  struct formula formula = next_column(machine, instruction, number);
  struct formula *column = column_of(&machine->row, number);
  if (column) *column = formula;
}

static struct formula next_frame_address(struct machine *machine, unsigned instruction) {
  struct cursor *cursor = &machine->cursor;
  if (instruction == DEF_CFA_EXPRESSION) return next_expression(cursor, machine->wanted);
  bool names_register = instruction != DEF_CFA_OFFSET && instruction != DEF_CFA_OFFSET_SF;
  uint64_t number = names_register ? next_uleb(cursor) : machine->row.frame_address.origin;
  if (instruction == DEF_CFA_REGISTER) return register_plus(number, machine->row.frame_address.offset);
  bool is_signed = instruction == DEF_CFA_SF || instruction == DEF_CFA_OFFSET_SF;
  return register_plus(number, is_signed ? scaled(machine, (uint64_t)next_sleb(cursor)) : (int64_t)next_uleb(cursor));
}

static void remember_state(struct machine *machine) {
  if (machine->states == DEEPEST_STATES) {
    machine->cursor.has_failed = true;
    return;
  }
  self.workspace->states[machine->states++] = machine->row;
}

static void restore_state(struct machine *machine) {
  if (machine->states == 0) {
    machine->cursor.has_failed = true;
    return;
  }
  machine->row = self.workspace->states[--machine->states];
}

static void advance(struct machine *machine, uint64_t distance) { machine->location += distance * machine->description->code_factor; }

static void execute(struct machine *machine, unsigned instruction) {
  struct cursor *cursor = &machine->cursor;
  unsigned operand = instruction & OPERAND_BITS;
  switch (instruction < ADVANCE_LOC ? instruction : instruction - operand) {
  case NOP:
  case NEGATE_RA_STATE: break;
  case GNU_ARGS_SIZE: next_uleb(cursor); break;
  case ADVANCE_LOC: advance(machine, operand); break;
  case ADVANCE_LOC1: advance(machine, next_unsigned(cursor, 1)); break;
  case ADVANCE_LOC2: advance(machine, next_unsigned(cursor, 2)); break;
  case ADVANCE_LOC4: advance(machine, next_unsigned(cursor, 4)); break;
  case REMEMBER_STATE: remember_state(machine); break;
  case RESTORE_STATE: restore_state(machine); break;
  case DEF_CFA:
  case DEF_CFA_SF:
  case DEF_CFA_REGISTER:
  case DEF_CFA_OFFSET:
  case DEF_CFA_OFFSET_SF:
  case DEF_CFA_EXPRESSION: machine->row.frame_address = next_frame_address(machine, instruction); break;
  case OFFSET: set_column(machine, OFFSET_EXTENDED, operand); break;
  case RESTORE: set_column(machine, RESTORE_EXTENDED, operand); break;
  default: set_column(machine, instruction, next_uleb(cursor));
  }
}

static bool run(struct machine *machine, word start, word end) {
  machine->cursor = (struct cursor){.at = start};
  machine->has_acted = false;
  while (machine->cursor.at < end && machine->location <= machine->wanted && !machine->cursor.has_failed) {
    unsigned instruction = (unsigned)next_unsigned(&machine->cursor, 1);
    machine->has_acted = machine->has_acted || instruction != NOP;
    execute(machine, instruction);
  }
  return !machine->cursor.has_failed;
}

static void describe(struct rule *rule, const struct description *description) {
  struct machine machine = {
      .description = description,
      .location = description->function,
      .wanted = rule->address,
      .row = {formula_of(UNKNOWN, 0), register_plus(RETURN_ADDRESS, 0), register_plus(FRAME_POINTER, 0), register_plus(BASE, 0)},
  };
  if (!run(&machine, description->common_program, description->common_end)) return;
  machine.initial = machine.row;
  if (!run(&machine, description->program, description->end)) return;
  rule->function = description->function;
  rule->row = machine.row;
  rule->kind = description->is_signal_return ? SIGNAL_RETURN : machine.has_acted ? DESCRIBED : BARE;
}

__attribute__((noinline)) static struct rule make_rule(word address) {
  struct rule rule = {.address = address, .generation = __atomic_load_n(&code_generation, __ATOMIC_ACQUIRE)};
  struct code code;
  if (!find_code(address, &code)) return rule;
  rule.kind = UNDESCRIBED;
  struct callee callee = callee_before(address + 1);
  rule.ends_call = callee.is_call;
  rule.target = callee.target;
  struct description description;
  self.workspace->is_reading_tables = true;
  if (code.header && find_description(code.header, address, &description)) describe(&rule, &description);
  self.workspace->is_reading_tables = false;
  return rule;
}

/* rule_at returns one that lasts until the next call. Making it takes a few system calls, and finding it again none. */
const struct rule *rule_at(word address) {
  static const struct rule not_code = {.kind = NOT_CODE};
  uint32_t generation = __atomic_load_n(&code_generation, __ATOMIC_RELAXED);
  struct rule *rules = &self.workspace->rules[address * GOLDEN_RATIO >> (64 - RULE_BITS)];
  for (int i = 0; i < RULE_PROBES; i++) {
    if (rules[i].address == address && rules[i].generation == generation) return &rules[i];
  }
  struct rule made = make_rule(address);
  if (made.kind == NOT_CODE) return &not_code;

  /* The oldest gives way. */
  for (int i = RULE_PROBES - 1; i > 0; i--) rules[i] = rules[i - 1];
  rules[0] = made;
  return rules;
}
