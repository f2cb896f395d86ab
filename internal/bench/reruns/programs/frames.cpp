// For each frame of a film, a taskloop renders its rows while another task mixes the sound. A taskgroup waits for both.
#include <string>

#include "work.h"

extern "C" {
JOB(shade_row) JOB(trace_glass) JOB(mix_sound) JOB(write_frame)
}

int main(int argc, char **argv) {
  begin(&argc, &argv);
  std::string scene = "kitchen";
#pragma omp parallel
#pragma omp master
  for (int frame = 0; frame < 4; frame++) {
#pragma omp taskgroup
    {
#pragma omp task firstprivate(scene)
      mix_sound(5 * scene.size());
#pragma omp taskloop grainsize(1)
      for (int row = 0; row < 36; row++) {
        shade_row(5 * size_of(36 * frame + row));
        if (row == 7 + frame) trace_glass(70);
      }
    }
    write_frame(8);
  }
  return end();
}
