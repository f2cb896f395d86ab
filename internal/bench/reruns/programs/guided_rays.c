/* A guided loop whose first, largest chunks have the rays that hit something. */
#include "work.h"
JOB(shade) JOB(miss)

int main(int argc, char **argv) {
  begin(&argc, &argv);
  for (int frame = 0; frame < 2; frame++) {
#pragma omp parallel for schedule(guided)
    for (int ray = 0; ray < 240; ray++) {
      if (ray < 24) shade(9 * size_of(ray)); else miss(3);
    }
  }
  return end();
}
