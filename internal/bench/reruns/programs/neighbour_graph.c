/* Rivers flow one way: in a distributed graph each rank hears from those upstream only, and computes while it waits. */
#include "work.h"
JOB(rainfall) JOB(route) JOB(flood)

int main(int argc, char **argv) {
  begin(&argc, &argv);
  int sources[2], count = 0, downstream = (rank - 1) / 2;
  for (int child = 2 * rank + 1; child <= 2 * rank + 2 && child < size; child++) sources[count++] = child;
  const int counts[2] = {16, 16}, offsets[2] = {0, 16};
  double out[16] = {0}, in[32];
  MPI_Comm rivers;
  MPI_Dist_graph_create_adjacent(MPI_COMM_WORLD, count, sources, MPI_UNWEIGHTED, rank > 0, &downstream, MPI_UNWEIGHTED,
                                 MPI_INFO_NULL, 0, &rivers);
  for (int day = 0; day < 24; day++) {
    MPI_Request request;
    MPI_Ineighbor_allgatherv(out, 16, MPI_DOUBLE, in, counts, offsets, MPI_DOUBLE, rivers, &request);
    rainfall(6 * jitter(day));
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    if (rank == size - 1) flood(day < 12 ? 30 : 3);
    else route(rank == 0 ? 14 : 8);
  }
  return end();
}
