/* A dynamic loop adds each element to a matrix under an OpenMP lock, which it tries first so as to count the conflicts. */
#include "work.h"

#include <omp.h>

JOB(integrate_element) JOB(scatter)

enum { ELEMENTS = 40 };

int main(int argc, char **argv) {
  omp_lock_t matrix;
  int conflicts = 0;
  omp_init_lock(&matrix);
  begin(&argc, &argv);
#pragma omp parallel for schedule(dynamic) reduction(+ : conflicts)
  for (int element = 0; element < ELEMENTS; element++) {
    integrate_element(60 * size_of(element));
    if (!omp_test_lock(&matrix)) {
      conflicts++;
      omp_set_lock(&matrix);
    }
    scatter(11);
    omp_unset_lock(&matrix);
  }
  return end() || conflicts > ELEMENTS;
}
