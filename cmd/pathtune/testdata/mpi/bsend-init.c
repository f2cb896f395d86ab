/* Open MPI replaces a persistent request whose message is still on its way. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
int main(int c, char** v) {
  MPI_Init(&c, &v);
  int r, n = c > 1 ? atoi(v[1]) : 100000, k = c > 2 ? atoi(v[2]) : 10, ch = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &r);
  char* d = calloc(n, 1);
  MPI_Request q, o;
  if (r == 0) {
    MPI_Buffer_attach(malloc(1 << 24), 1 << 24);
    if (c > 3)
      MPI_Send_init(d, n, MPI_BYTE, 1, 0, MPI_COMM_WORLD, &q);
    else
      MPI_Bsend_init(d, n, MPI_BYTE, 1, 0, MPI_COMM_WORLD, &q);
    for (int i = 0; i < k; i++) {
      o = q;
      MPI_Start(&q);
      ch += o != q;
      MPI_Wait(&q, MPI_STATUS_IGNORE);
    }
    printf("handle changed %d times\n", ch);
    MPI_Request_free(&q);
  } else {
    usleep(100000);
    for (int i = 0; i < k; i++) MPI_Recv(d, n, MPI_BYTE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }
  MPI_Barrier(MPI_COMM_WORLD);
  return MPI_Finalize();
}
