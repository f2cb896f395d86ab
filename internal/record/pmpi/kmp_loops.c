/* The loops that LLVM's OpenMP runtime deals out. */
#include "recorder.h"

NAMED_CALL(dynamic_loop, "omp dynamic loop");

/* Before version 19, LLVM's runtime does not tell a tool how a loop is scheduled. Its own entry points do.
 * An ordered loop goes through them even if it is static. The schedule's upper bits are modifiers. */
static bool is_static(word schedule) {
  enum { ORDERED_STATIC_CHUNKED = 65, ORDERED_STATIC = 66 };
  return (uint16_t)schedule == ORDERED_STATIC_CHUNKED || (uint16_t)schedule == ORDERED_STATIC;
}

#define DYNAMIC(name)                                                                            \
  CALL(name);                                                                                    \
  void name(word place, word thread, word schedule, word from, word to, word step, word chunk) { \
    if (!is_static(schedule)) note_first(&self.has_noted_loops, &call_dynamic_loop, CALLER);     \
    REAL_FOR(name, CALLER)(place, thread, schedule, from, to, step, chunk);                      \
  }

DYNAMIC(__kmpc_dispatch_init_4)
DYNAMIC(__kmpc_dispatch_init_4u)
DYNAMIC(__kmpc_dispatch_init_8)
DYNAMIC(__kmpc_dispatch_init_8u)
