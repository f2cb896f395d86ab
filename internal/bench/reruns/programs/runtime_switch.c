/* One loop with schedule(runtime), which is first set to static and then to dynamic. Only the second is dealt anew. */
#include "work.h"
#include <omp.h>
JOB(boundary) JOB(bulk)

static void sweep(void) {
#pragma omp parallel for schedule(runtime)
  for (int block = 0; block < 120; block++) {
    if (block == 0) boundary(150); else bulk(4 * size_of(block));
  }
}

int main(int argc, char **argv) {
  begin(&argc, &argv);
  omp_set_schedule(omp_sched_static, 0);
  sweep();
  omp_set_schedule(omp_sched_dynamic, 2);
  sweep();
  sweep();
  return end();
}
