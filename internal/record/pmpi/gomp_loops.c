/* The loops that GCC's OpenMP runtime deals out. */
#include "gomp.h"

#define DYNAMIC(name)                                        \
  CALL(name);                                                \
  bool name(void *from, void *to) {                          \
    note_first(&self.has_noted_loops, &call_##name, CALLER); \
    return RUNTIME(name)(from, to);                          \
  }
#define SCHEDULE(kind) DYNAMIC(GOMP_loop_##kind##_next) DYNAMIC(GOMP_loop_ull_##kind##_next)

SCHEDULE(dynamic)
SCHEDULE(guided)
SCHEDULE(runtime)
SCHEDULE(nonmonotonic_dynamic)
SCHEDULE(nonmonotonic_guided)
SCHEDULE(nonmonotonic_runtime)
SCHEDULE(maybe_nonmonotonic_runtime)
