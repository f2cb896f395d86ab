/* What the files that read CPython's memory share. python.c has the outline. */
#ifndef PATHTUNE_PYTHON_H
#define PATHTUNE_PYTHON_H

#include "unwind.h"

#include "python_layouts.h"

#pragma GCC visibility push(hidden)

/* A Python frame is one word of a call path. From the highest bit, it has the bits 01, which no address and no mark begins with,
 * the number of its code object, and the index of its instruction. */
#define PYTHON_FRAME ((uint64_t)1 << 62)
#define CODE_BITS 40
#define INSTRUCTION_BITS 22
#define UNREADABLE_CODE 0 /* the number for a frame that made no sense */

struct interpreter {
  const struct python_layout *layout; /* NULL unless the process has a CPython that is understood */
  uintptr_t code_type, string_type, bytes_type;
  uintptr_t evaluator, evaluator_size; /* the native function that runs bytecode */
  int (*is_initialised)(void);
  void *(*own_thread)(void);
  void *(*main_interpreter)(void);
  void *(*first_thread)(void *interpreter);
};
extern struct interpreter python;

/* python_memory.c */
bool can_read(uintptr_t address, size_t size);
uintptr_t word_at(uintptr_t address);
int32_t int_at(uintptr_t address);
uint8_t byte_at(uintptr_t address);
void forget_pages(void);

/* python_code.c */
uint64_t number_of_code(uintptr_t code);

#pragma GCC visibility pop

#endif
