/* Does nothing but make very short MPI calls. */
#include <mpi.h>
#include <stdlib.h>
int main(int c, char** v) {
  MPI_Init(&c, &v);
  int r;
  MPI_Comm_rank(MPI_COMM_WORLD, &r);
  double *b, x = 1;
  MPI_Win w;
  MPI_Win_allocate(8, 8, MPI_INFO_NULL, MPI_COMM_WORLD, &b, &w);
  MPI_Win_lock_all(0, w);
  for (int i = 0; i < 3000000; i++) {
    MPI_Get(&x, 1, MPI_DOUBLE, 1 - r, 0, 1, MPI_DOUBLE, w);
    MPI_Win_flush_local(1 - r, w);
  }
  MPI_Win_unlock_all(w);
  MPI_Win_free(&w);
  MPI_Finalize();
}
