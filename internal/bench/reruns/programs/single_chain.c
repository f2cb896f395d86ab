/* Blocks with "single nowait" in a row, each of which goes to the first thread that reaches it. */
#include "work.h"
JOB(bonds) JOB(angles) JOB(torsions) JOB(restraints) JOB(integrate)

int main(int argc, char **argv) {
  begin(&argc, &argv);
#pragma omp parallel
  for (int step = 0; step < 8; step++) {
#pragma omp single nowait
    bonds(60);
#pragma omp single nowait
    angles(25);
#pragma omp single nowait
    torsions(20);
#pragma omp single nowait
    restraints(18);
#pragma omp barrier
    integrate(5);
#pragma omp barrier
  }
  return end();
}
