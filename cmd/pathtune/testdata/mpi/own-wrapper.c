/* Relies on the MPI_Init of own-wrapper-library.c. */
#include <mpi.h>
#include <stdio.h>
extern int ready;
int main(int c, char** v) {
  MPI_Init(&c, &v);
  printf("library initialised: %d\n", ready);
  return MPI_Finalize();
}
