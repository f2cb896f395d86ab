#include <time.h>

/* Takes a tenth of a second of the CPU. */
void in_library(void) {
  for (clock_t end = clock() + CLOCKS_PER_SEC / 10; clock() < end;) {
    for (volatile int i = 0; i < 200000; i++) continue;
  }
}
