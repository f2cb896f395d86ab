// Two dynamic loops without a barrier between them, with a reduction. The master comes late, and the longest rows lie together.
#include "work.h"
#include <vector>
JOB(exchange) JOB(near_field) JOB(far_field)

int main(int argc, char **argv) {
  begin(&argc, &argv);
  std::vector<double> rows(90, 4.0);
  for (size_t i = 0; i < 6; i++) rows[i] = 40;
  double energy = 0;
  for (int step = 0; step < 2; step++) {
#pragma omp parallel reduction(+ : energy)
    {
#pragma omp master
      exchange(120);
#pragma omp for schedule(dynamic, 2) nowait
      for (auto row = rows.begin(); row < rows.end(); ++row) {
        near_field(*row);
        energy += *row;
      }
#pragma omp for schedule(monotonic : dynamic)
      for (size_t i = 60; i > 0; i--) far_field(4 * size_of(i));
    }
  }
  return end() || energy == 0;
}
