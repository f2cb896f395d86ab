/* A round takes 10 ms of setup, then 30 of slow beside 10 of quick, then twice 5 of guarded, one after the other.
 * So taking 50% off slow gains 15 ms of 50, and off quick nothing. The work sleeps, so that it needs no cores. */
#include <omp.h>
#include <time.h>

#define NAP(name, ms) __attribute__((noinline)) void name(void) { nanosleep(&(struct timespec){0, ms * 1000000}, NULL); __asm__(""); }
NAP(setup, 10)
NAP(slow, 30)
NAP(quick, 10)
NAP(guarded, 5)

int main(void) {
  for (int round = 0; round < 20; round++) {
    setup();
#pragma omp parallel num_threads(2)
    {
#pragma omp for schedule(static, 1)
      for (int i = 0; i < 2; i++) i == 1 ? slow() : quick();
#pragma omp critical
      guarded();
    }
  }
}
