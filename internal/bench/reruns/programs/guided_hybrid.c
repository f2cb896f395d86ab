/* On each rank the master exchanges the halo, and then joins the other threads in a guided loop over the interior. */
#include "work.h"
JOB(pack) JOB(interior)

int main(int argc, char **argv) {
  begin(&argc, &argv);
  double in, out = 1;
  int before = (rank + size - 1) % size;
  for (int step = 0; step < 5; step++) {
#pragma omp parallel
    {
#pragma omp master
      {
        pack(70 + 10 * rank);
        MPI_Sendrecv(&out, 1, MPI_DOUBLE, (rank + 1) % size, 0, &in, 1, MPI_DOUBLE, before, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
      }
#pragma omp for schedule(guided, 2)
      for (unsigned long long plane = 0; plane < 90; plane++) interior(2.5 * size_of(plane));
    }
    MPI_Allreduce(&out, &in, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  }
  return end();
}
