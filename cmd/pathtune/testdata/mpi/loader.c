/* Opens the library that it is given. */
#include <dlfcn.h>
#include <mpi.h>
#include <stdio.h>
int main(int c, char** v) {
  MPI_Init(&c, &v);
  printf("loaded %d\n", dlopen(v[1], RTLD_NOW) != 0);
  return MPI_Finalize();
}
