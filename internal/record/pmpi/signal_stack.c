/* Gives the timer's signal a stack of its own, which the program does not see.
 *
 * The kernel stores the processor's whole state there, which takes up to 11 KiB. A small thread or a coroutine may not have
 * that to spare, and assembly may use the stack pointer for something else. A thread has only one alternate stack, so if the
 * program sets one, the signal goes there, unless that is unlikely to last. */
#include "unwind.h"

#include <signal.h>
#include <sys/auxv.h>
#include <sys/mman.h>

/* A handler of the program's runs here too, if it asks for an alternate stack and has set none. Unused pages cost nothing. */
#define SIGNAL_STACK_BYTES (256 << 10)
/* One of the program's has to hold the state of a processor with AVX-512, which is 3.5 KiB, and the handler. */
#define LEAST_STACK_BYTES 8192

CALL(sigaltstack);

/* map_stack puts a page without access below the stack. It may return NULL. */
static void *map_stack(void) {
  size_t page = getauxval(AT_PAGESZ);
  char *memory = mmap(NULL, page + SIGNAL_STACK_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED) return NULL;
  mprotect(memory, page, PROT_NONE);
  return memory + page;
}

static bool is_own(const stack_t *stack) { return self.signal_stack && stack->ss_sp == self.signal_stack; }

static void use_own_stack(void) { REAL(sigaltstack)(&(stack_t){.ss_sp = self.signal_stack, .ss_size = SIGNAL_STACK_BYTES}, NULL); }

static bool is_too_small(const stack_t *stack) { return !(stack->ss_flags & SS_DISABLE) && stack->ss_size < LEAST_STACK_BYTES; }

/* One in a local array often stays set after its function has returned. The signal would then write over live frames. */
static void avoid_if_local(const stack_t *stack) {
  SHIELD;
  if (!(stack->ss_flags & SS_DISABLE) && is_on_own_stack((word)stack->ss_sp)) avoid_alternate_stacks();
}

void add_signal_stack(void) {
  if (!self.signal_stack) { /* A forked child has its parent's. */
    if (!self.slot->signal_stack) self.slot->signal_stack = map_stack();
    self.signal_stack = self.slot->signal_stack;
  }
  stack_t present;
  if (REAL(sigaltstack)(NULL, &present) != 0) return;
  if (is_too_small(&present)) abandon_timer();
  avoid_if_local(&present);
  if (present.ss_flags & SS_DISABLE && self.signal_stack) use_own_stack();
}

/* remove_signal_stack leaves it to the slot's next thread. */
void remove_signal_stack(void) {
  stack_t present;
  if (self.signal_stack && REAL(sigaltstack)(NULL, &present) == 0 && is_own(&present)) {
    REAL(sigaltstack)(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
  }
  self.signal_stack = NULL;
}

int sigaltstack(const stack_t *stack, stack_t *before) {
  bool disables = stack && stack->ss_flags & SS_DISABLE;
  if (stack && is_too_small(stack)) abandon_timer();
  if (stack && self.has_timer) avoid_if_local(stack);
  int result = REAL(sigaltstack)(stack, before);
  if (result != 0 || !self.signal_stack) return result;
  if (before && is_own(before)) *before = (stack_t){.ss_flags = SS_DISABLE};
  if (disables) use_own_stack();
  return 0;
}
