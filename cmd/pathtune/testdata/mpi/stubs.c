/* What serial builds link in place of MPI, or with -DPROGRAM, a program that uses that. */
#include <stdio.h>

int MPI_Init(int *argc, char ***argv), MPI_Comm_size(int comm, int *size);

#ifdef PROGRAM
int main(int argc, char **argv) {
  int size = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_size(7, &size);
  printf("%d\n", size);
}
#else
int MPI_Init(int *argc, char ***argv) { return !argc || !argv; }

int MPI_Comm_size(int comm, int *size) {
  *size = 6 * comm;
  return 0;
}
#endif
