/* Frames are encoded in a loop with schedule(runtime), and written in their order. */
#include "work.h"
#include <omp.h>
JOB(key_frame) JOB(delta_frame) JOB(write_frame) JOB(index_audio)

int main(int argc, char **argv) {
  begin(&argc, &argv);
  omp_set_schedule(omp_sched_dynamic, 1);
#pragma omp parallel
  {
    if (omp_get_thread_num() == 1) index_audio(450);
#pragma omp for schedule(runtime) ordered
    for (long frame = 0; frame < 100; frame++) {
      if (frame % 20 == 0) key_frame(25); else delta_frame(12 * size_of(frame));
#pragma omp ordered
      write_frame(1.5);
    }
  }
  return end();
}
