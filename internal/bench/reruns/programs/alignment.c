/* Aligns two sequences in blocks, each of which needs those above it and to its left. Scores go to one table in any order. */
#include "work.h"

JOB(align_block) JOB(align_repeat) JOB(add_score)

#define BLOCKS 9
static char block[BLOCKS + 1][BLOCKS + 1], table;

int main(int argc, char **argv) {
  begin(&argc, &argv);
#pragma omp parallel
#pragma omp single
  {
    for (int i = 1; i <= BLOCKS; i++) {
      for (int j = 1; j <= BLOCKS; j++) {
#pragma omp task depend(in : block[i - 1][j], block[i][j - 1]) depend(out : block[i][j])
        if ((i + 2 * j) % 7 == 0) {
          align_repeat(30 * size_of(i));
        } else {
          align_block(10 * size_of(BLOCKS * i + j));
        }
      }
#pragma omp task depend(in : block[i][BLOCKS]) depend(mutexinoutset : table)
      add_score(10);
    }
#pragma omp taskwait depend(in : table)
  }
  return end();
}
