/* A dynamic loop over cells, of which a few need far more work than the others. */
#include "work.h"
JOB(refine) JOB(update)

int main(int argc, char **argv) {
  begin(&argc, &argv);
  for (int step = 0; step < 3; step++) {
#pragma omp parallel for schedule(dynamic)
    for (int cell = 0; cell < 160; cell++) {
      if (cell == 3 || cell == 90) refine(110); else update(3 * size_of(cell));
    }
  }
  return end();
}
