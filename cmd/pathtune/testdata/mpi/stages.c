/* Steps that are shorter than the samples are apart, and whose mix of two functions changes as the run goes on. */
#include <mpi.h>

static volatile double sum;

__attribute__((noinline)) static void early(int rounds) {
  for (int i = 0; i < rounds; i++) sum += i;
}

__attribute__((noinline)) static void late(int rounds) {
  for (int i = 0; i < rounds; i++) sum -= i;
}

int main(int argc, char **argv) {
  enum { STEPS = 200, ROUNDS = 1000 };
  MPI_Init(&argc, &argv);
  for (int step = 0; step < STEPS; step++) {
    early(ROUNDS * (STEPS - step));
    late(ROUNDS * step);
    MPI_Barrier(MPI_COMM_WORLD);
  }
  return MPI_Finalize();
}
