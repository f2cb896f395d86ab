/* A library that shapes.py calls. */
#include <time.h>
#include <unistd.h>

static volatile long count;

void spin_in_c(void) {
  for (clock_t until = clock() + CLOCKS_PER_SEC / 15; clock() < until;) {
    for (int i = 0; i < 100000; i++) count++;
  }
}

void call_back(void (*function)(void)) {
  function();
  count++;
}

/* The two naps are the same call at the same depth of the stack, and differ only in a caller. */
#define CALLS(name, call)                  \
  __attribute__((noipa)) void name(void) { \
    call;                                  \
    count++;                               \
  }

CALLS(nap, usleep(1))
CALLS(early, nap())
CALLS(late, nap())
CALLS(naps, (early(), late()))
