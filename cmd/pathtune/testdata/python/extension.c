/* A library that shapes.py calls. */
#include <time.h>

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
