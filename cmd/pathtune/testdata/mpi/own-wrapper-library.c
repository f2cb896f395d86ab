/* A library that wraps MPI_Init for its own set-up. */
#include <mpi.h>
#include <stdio.h>
int ready;
int MPI_Init(int* c, char*** v) {
  int r = PMPI_Init(c, v);
  ready = 1;
  return r;
}
