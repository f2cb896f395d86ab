/* Walks a tree twice. A cell makes a task for each of its parts and does not wait, so a taskgroup waits for all of a walk. */
#include "work.h"

JOB(open_cell) JOB(sum_far) JOB(sum_near) JOB(move_bodies)

#define PARTS 4

static void walk(int cell, int depth) {
  if (depth == 0) {
    if (cell % 9 == 0) {
      sum_near(30 * size_of(cell));
    } else {
      sum_far(8 * size_of(cell));
    }
    return;
  }
  for (int part = 0; part < PARTS; part++) {
#pragma omp task
    walk(PARTS * cell + part, depth - 1);
    open_cell(1 + size_of(cell + part));
  }
}

int main(int argc, char **argv) {
  begin(&argc, &argv);
#pragma omp parallel
#pragma omp single
  for (int step = 1; step <= 2; step++) {
#pragma omp taskgroup
    walk(step, 3);
    move_bodies(20);
  }
  return end();
}
