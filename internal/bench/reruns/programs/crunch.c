/* Real arithmetic on two ranks, for sampling. FASTER takes a share off a function's iterations. Each rank has a function of
 * its own and one in common, and a round is only a few samples long. */
#include "work.h"

static volatile double sink = 1;

static long rounds_of(const char *key, long rounds) {
  const char *list = getenv("FASTER"), *hit = list ? strstr(list, key) : NULL;
  return (long)(rounds * (hit ? 1 - atof(hit + strlen(key)) : 1));
}

#define KERNEL(name, step)                                     \
  __attribute__((noinline)) void name(long rounds) {           \
    double x = sink;                                           \
    for (long i = rounds_of(#name "=", rounds); i > 0; i--) x = step; \
    sink = x;                                                  \
  }

KERNEL(integrate, x * 0.999999 + 1e-6)
KERNEL(relax, x * 0.5 + 0.6)
KERNEL(shuffle, x * 0.25 + 0.8)

int main(int argc, char **argv) {
  begin(&argc, &argv);
  for (int round = 0; round < 300; round++) {
    double in = sink, out;
    rank == 0 ? integrate(4000000) : relax(3000000);
    shuffle(2000000);
    MPI_Allreduce(&in, &out, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  }
  return end();
}
