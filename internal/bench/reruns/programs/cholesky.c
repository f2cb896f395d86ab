/* A tiled Cholesky factorisation, as OpenMP tasks with dependences. */
#include "work.h"

JOB(factor_tile) JOB(solve_tile) JOB(update_diagonal) JOB(update_tile)

#define TILES 7
static char tile[TILES][TILES];

int main(int argc, char **argv) {
  begin(&argc, &argv);
#pragma omp parallel
#pragma omp single
  for (int k = 0; k < TILES; k++) {
#pragma omp task depend(inout : tile[k][k])
    factor_tile(20 * size_of(k));
    for (int i = k + 1; i < TILES; i++) {
#pragma omp task depend(in : tile[k][k]) depend(inout : tile[i][k])
      solve_tile(12 * size_of(i + 10 * k));
    }
    for (int i = k + 1; i < TILES; i++) {
#pragma omp task depend(in : tile[i][k]) depend(inout : tile[i][i])
      update_diagonal(10 * size_of(i + 20 * k));
      for (int j = k + 1; j < i; j++) {
#pragma omp task depend(in : tile[i][k], tile[j][k]) depend(inout : tile[i][j])
        update_tile(24 * size_of(i + 10 * j + 100 * k));
      }
    }
  }
  return end();
}
