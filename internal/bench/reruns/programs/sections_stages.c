/* More sections than threads. GCC's runtime gives each to the next free thread, and Clang divides them in advance. */
#include "work.h"
JOB(atmosphere) JOB(ocean) JOB(ice) JOB(land) JOB(rivers)

int main(int argc, char **argv) {
  begin(&argc, &argv);
  for (int day = 0; day < 8; day++) {
#pragma omp parallel sections
    {
#pragma omp section
      atmosphere(70);
#pragma omp section
      ocean(25);
#pragma omp section
      ice(20);
#pragma omp section
      land(15);
#pragma omp section
      rivers(10);
    }
  }
  return end();
}
