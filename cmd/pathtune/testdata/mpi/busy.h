#include <time.h>

/* BUSY defines a function that takes so many milliseconds of its thread's CPU time, nearly all in its own code. */
#define BUSY(name)                                                               \
  __attribute__((noinline)) void name(double milliseconds) {                     \
    struct timespec began, time;                                                 \
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &began);                              \
    do {                                                                         \
      for (volatile int i = __LINE__; i < 50000; i++) continue;                  \
      clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);                             \
    } while ((time.tv_sec - began.tv_sec) * 1e3 + (time.tv_nsec - began.tv_nsec) / 1e6 < milliseconds); \
  }
