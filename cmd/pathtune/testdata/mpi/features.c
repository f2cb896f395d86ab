/* Every way to communicate that the recorder knows, on four ranks. Each prints a sum of all that it received.
 * The comments count each rank's messages: 25 in all. */
#include <mpi.h>
#include <stdio.h>

static int rank, left, right, in[8], out[8], big[2][40000];
static long sum;
static const int ones[] = {1, 1, 1, 1}, places[] = {0, 1, 2, 3};
#define WORLD MPI_COMM_WORLD
#define TAKE(...) do { __VA_ARGS__; for (int i = 0; i < 8; i++) sum = (sum * 31 + in[i]) % 1000003; } while (0)

static void messages(void) {
  static char buffer[1024];
  MPI_Request r[4];
  MPI_Status status;
  MPI_Message message;
  int flag = 0, index, done, indices[4];
  void *detached;
  TAKE(MPI_Sendrecv(out, 1, MPI_INT, right, 1, in, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &status)); /* 1 */
  sum += status.MPI_SOURCE;
  MPI_Barrier(WORLD);
  TAKE(MPI_Sendrecv_replace(in, 1, MPI_INT, right, 2, left, 2, WORLD, MPI_STATUS_IGNORE)); /* 2 */
  MPI_Send(out, 1, MPI_INT, MPI_PROC_NULL, 0, WORLD);
  MPI_Irecv(in, 1, MPI_INT, MPI_PROC_NULL, 0, WORLD, r);
  MPI_Wait(r, MPI_STATUS_IGNORE);
  for (int way = 0; way < 6; way++) { /* 14 */
    MPI_Irecv(in, 1, MPI_INT, left, 3, WORLD, r);
    MPI_Irecv(big[0], 40000, MPI_INT, left, 3, WORLD, r + 1);
    MPI_Isend(out + way, 1, MPI_INT, right, 3, WORLD, r + 2);
    MPI_Issend(big[1], 40000, MPI_INT, right, 3, WORLD, r + 3);
    for (index = done = flag = 0; way == 0 && index != MPI_UNDEFINED;) MPI_Waitany(4, r, &index, MPI_STATUS_IGNORE);
    while (way == 1 && done != MPI_UNDEFINED) MPI_Waitsome(4, r, &done, indices, MPI_STATUSES_IGNORE);
    while (way == 2 && !flag) MPI_Testall(4, r, &flag, MPI_STATUSES_IGNORE);
    while (way == 3 && !(flag && index == MPI_UNDEFINED)) MPI_Testany(4, r, &index, &flag, &status);
    while (way == 4 && done != MPI_UNDEFINED) MPI_Testsome(4, r, &done, indices, MPI_STATUSES_IGNORE);
    while (way == 5 && !done) MPI_Request_get_status(r[0], &done, MPI_STATUS_IGNORE);
    while (way == 5 && !flag) MPI_Test(r + 1, &flag, MPI_STATUS_IGNORE);
    TAKE(MPI_Waitall(4, r, MPI_STATUSES_IGNORE));
  }
  MPI_Recv_init(in, 1, MPI_INT, left, 4, WORLD, r);
  MPI_Send_init(out, 1, MPI_INT, right, 4, WORLD, r + 1);
  for (int i = 0; i < 2; i++) TAKE(MPI_Startall(2, r); MPI_Waitall(2, r, MPI_STATUSES_IGNORE)); /* 16 */
  MPI_Wait(r, MPI_STATUS_IGNORE);
  MPI_Request_free(r);
  MPI_Request_free(r + 1);
  MPI_Irecv(in, 1, MPI_INT, left, 99, WORLD, r);
  MPI_Cancel(r);
  MPI_Wait(r, MPI_STATUS_IGNORE);
  MPI_Buffer_attach(buffer, sizeof buffer);
  for (int i = 0; i < 3; i++) MPI_Bsend(out + i, 1, MPI_INT, right, 5, WORLD); /* 19 */
  MPI_Isend(out, 1, MPI_INT, right, 5, WORLD, r);                              /* 20 */
  MPI_Request_free(r);
  TAKE(MPI_Probe(left, 5, WORLD, &status); MPI_Recv(in, 1, MPI_INT, left, 5, WORLD, &status));
  for (flag = 0; !flag;) MPI_Iprobe(left, 5, WORLD, &flag, &status);
  TAKE(MPI_Recv(in, 1, MPI_INT, left, 5, WORLD, MPI_STATUS_IGNORE));
  TAKE(MPI_Mprobe(left, 5, WORLD, &message, &status); MPI_Mrecv(in, 1, MPI_INT, &message, MPI_STATUS_IGNORE));
  for (flag = 0; !flag;) MPI_Improbe(left, 5, WORLD, &flag, &message, &status);
  TAKE(MPI_Imrecv(in, 1, MPI_INT, &message, r); MPI_Wait(r, &status));
  MPI_Buffer_detach(&detached, &done);
}

/* What MPI ignores on a rank is given as null there. */
static void collectives(MPI_Comm comm) {
  MPI_Request r[2];
  MPI_Datatype types[] = {MPI_INT, MPI_INT, MPI_INT, MPI_INT}, at_root = rank == 1 ? MPI_INT : MPI_DATATYPE_NULL;
  const int bytes[] = {0, 4, 8, 12};
  TAKE(MPI_Bcast(in, 2, MPI_INT, 2, comm));
  TAKE(MPI_Gather(out, 1, MPI_INT, in, 1, at_root, 1, comm));
  TAKE(MPI_Gatherv(out, 1, MPI_INT, in, rank == 1 ? ones : NULL, places, at_root, 1, comm));
  TAKE(MPI_Scatter(out, 1, at_root, in, 1, MPI_INT, 1, comm));
  TAKE(MPI_Scatterv(out, rank == 1 ? ones : NULL, places, at_root, in, 1, MPI_INT, 1, comm));
  TAKE(MPI_Reduce(out, in, 3, MPI_INT, MPI_SUM, 3, comm));
  TAKE(MPI_Allgather(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, in, 1, MPI_INT, comm));
  TAKE(MPI_Allgatherv(out, 1, MPI_INT, in, ones, places, MPI_INT, comm));
  TAKE(MPI_Alltoall(out, 1, MPI_INT, in, 1, MPI_INT, comm));
  TAKE(MPI_Alltoallv(MPI_IN_PLACE, NULL, NULL, MPI_DATATYPE_NULL, in, ones, places, MPI_INT, comm));
  TAKE(MPI_Alltoallw(out, ones, bytes, types, in, ones, bytes, types, comm));
  TAKE(MPI_Scan(out, in, 1, MPI_INT, MPI_SUM, comm));
  MPI_Exscan(out, big[0], 1, MPI_INT, MPI_SUM, comm);
  TAKE(MPI_Reduce_scatter(out, in, ones, MPI_INT, MPI_SUM, comm));
  TAKE(MPI_Reduce_scatter_block(out, in, 1, MPI_INT, MPI_SUM, comm));
  MPI_Ibarrier(comm, r);
  MPI_Iallreduce(out, in, 4, MPI_INT, MPI_MAX, comm, r + 1);
  TAKE(MPI_Wait(r + 1, MPI_STATUS_IGNORE); MPI_Wait(r, MPI_STATUS_IGNORE));
}

static void pass_on(MPI_Comm comm) {
  int own, size;
  MPI_Comm_rank(comm, &own);
  MPI_Comm_size(comm, &size);
  TAKE(MPI_Sendrecv(out, 1, MPI_INT, (own + 1) % size, 0, in, 1, MPI_INT, (own + size - 1) % size, 0, comm, MPI_STATUS_IGNORE));
}

static void communicators(void) {
  MPI_Comm half, inter, merged, copy, line;
  MPI_Request request;
  const int four = 4, is_ring = 1;
  MPI_Comm_split(WORLD, rank % 2, -rank, &half);
  pass_on(half); /* 21 */
  MPI_Intercomm_create(half, 0, WORLD, 3 - rank % 2, 7, &inter);
  pass_on(inter); /* 22 */
  TAKE(MPI_Bcast(in, 1, MPI_INT, rank == 2 ? MPI_ROOT : rank == 0 ? MPI_PROC_NULL : 0, inter));
  MPI_Intercomm_merge(inter, rank % 2, &merged);
  pass_on(merged); /* 23 */
  MPI_Comm_free(&merged);
  MPI_Comm_idup(WORLD, &copy, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  collectives(copy);
  MPI_Cart_create(copy, 1, &four, &is_ring, 0, &line);
  pass_on(line);          /* 24 */
  pass_on(MPI_COMM_SELF); /* 25 */
}

int main(int argc, char **argv) {
  long sums[4];
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(WORLD, &rank);
  left = (rank + 3) % 4, right = (rank + 1) % 4;
  for (int i = 0; i < 8; i++) out[i] = 10 * rank + i;
  messages();
  collectives(WORLD);
  communicators();
  MPI_Gather(&sum, 1, MPI_LONG, sums, 1, MPI_LONG, 0, WORLD);
  if (rank == 0) printf("%ld %ld %ld %ld\n", sums[0], sums[1], sums[2], sums[3]);
  return MPI_Finalize();
}
