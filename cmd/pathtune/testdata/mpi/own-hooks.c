/* A library that counts the compiler's hooks, and computes before main and after it. */
#include "busy.h"
#include <stdio.h>

BUSY(before_main)
BUSY(after_main)

static int entries;

void __cyg_profile_func_enter(void *function, void *from) { entries += function != from; }

__attribute__((constructor)) static void begin(void) { before_main(150); }

__attribute__((destructor)) static void end(void) {
  after_main(100);
  printf("%d entries\n", entries);
}
