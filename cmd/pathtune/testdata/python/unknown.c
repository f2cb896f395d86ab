/* Passes for a version of CPython that does not exist. */
#include <time.h>

const char *Py_GetVersion(void) { return "3.99.0"; }

static volatile long count;

int main(void) {
  while (clock() < CLOCKS_PER_SEC / 10) {
    for (int i = 0; i < 100000; i++) count++;
  }
  return 0;
}
