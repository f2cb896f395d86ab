/* Each way to synchronise a window, and neighbourhood collectives on each kind of topology. It needs three ranks. */
#include <mpi.h>
#include <stdio.h>

static int rank, next, previous;

static long use_window(void) {
  const long one = 1;
  long *memory, sum = 0, got;
  MPI_Group world, from, to;
  MPI_Win window;
  MPI_Comm_group(MPI_COMM_WORLD, &world);
  MPI_Group_incl(world, 1, &previous, &from);
  MPI_Group_incl(world, 1, &next, &to);
  MPI_Win_allocate(4 * sizeof got, sizeof got, MPI_INFO_NULL, MPI_COMM_WORLD, &memory, &window);
  for (int i = 0; i < 4; i++) memory[i] = 0;

  MPI_Win_fence(0, window);
  MPI_Put(&one, 1, MPI_LONG, next, 0, 1, MPI_LONG, window);
  MPI_Put(&one, 1, MPI_LONG, MPI_PROC_NULL, 0, 1, MPI_LONG, window);
  MPI_Win_fence(MPI_MODE_NOSUCCEED, window);

  MPI_Win_post(from, 0, window);
  MPI_Win_start(to, 0, window);
  MPI_Put(&one, 1, MPI_LONG, next, 1, 1, MPI_LONG, window);
  MPI_Win_complete(window);
  for (int is_done = 0; !is_done;) MPI_Win_test(window, &is_done);
  MPI_Barrier(MPI_COMM_WORLD);

  MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, window);
  MPI_Accumulate(&one, 1, MPI_LONG, 0, 2, 1, MPI_LONG, MPI_SUM, window);
  MPI_Win_unlock(0, window);

  MPI_Request request;
  MPI_Win_lock_all(0, window);
  MPI_Rget_accumulate(&one, 1, MPI_LONG, &got, 1, MPI_LONG, 0, 3, 1, MPI_LONG, MPI_SUM, window, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Win_unlock_all(window);
  MPI_Barrier(MPI_COMM_WORLD);
  for (int i = 0; i < 4; i++) sum += memory[i];
  MPI_Win_free(&window);
  return sum;
}

/* A row of three has 4 blocks, the star 4, and the one edge of the distributed graph 1, which is empty. */
static void use_neighbours(void) {
  const int three = 3, open = 0, index[] = {2, 3, 4}, edges[] = {1, 2, 0, 0}, none = 0;
  int out[2] = {0}, in[2];
  MPI_Comm row, star, edge;
  MPI_Request request;
  MPI_Cart_create(MPI_COMM_WORLD, 1, &three, &open, 0, &row);
  MPI_Neighbor_alltoall(out, 1, MPI_INT, in, 1, MPI_INT, row);
  MPI_Graph_create(MPI_COMM_WORLD, 3, index, edges, 0, &star);
  MPI_Ineighbor_allgather(out, 1, MPI_INT, in, 1, MPI_INT, star, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Dist_graph_create_adjacent(MPI_COMM_WORLD, rank == 1, &previous, &three, rank == 0, &next, &three, MPI_INFO_NULL, 0, &edge);
  MPI_Neighbor_alltoallv(out, &none, &none, MPI_INT, in, &none, &none, MPI_INT, edge);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  next = (rank + 1) % 3;
  previous = (rank + 2) % 3;
  long sum = use_window();
  use_neighbours();
  if (rank == 0) printf("%ld\n", sum);
  return MPI_Finalize();
}
