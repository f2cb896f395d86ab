/* Each rank updates its patches as a taskloop, while its first thread exchanges halos. A taskwait ends the step. */
#include "work.h"

JOB(update_patch) JOB(resolve_shock) JOB(pack_halo)

int main(int argc, char **argv) {
  begin(&argc, &argv);
  for (int step = 0; step < 4; step++) {
#pragma omp parallel
#pragma omp master
    {
      if (rank == step % size) {
#pragma omp task
        resolve_shock(100);
      }
#pragma omp taskloop num_tasks(24) nogroup
      for (int patch = 0; patch < 24; patch++) update_patch(10 * size_of(24 * step + patch));

      pack_halo(8);
      double sent = step, received;
      int next = (rank + 1) % size, previous = (rank + size - 1) % size;
      MPI_Sendrecv(&sent, 1, MPI_DOUBLE, next, 0, &received, 1, MPI_DOUBLE, previous, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
#pragma omp taskwait
    }
    MPI_Barrier(MPI_COMM_WORLD);
  }
  return end();
}
