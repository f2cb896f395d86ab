/* Neighbourhood collectives. Each is noted with the blocks that it receives and sends. */
#include "mpi_wrappers.h"

#include <stdlib.h>

/* neighbours has a rank's, in the order of their blocks. Some may be MPI_PROC_NULL. */
struct neighbours {
  int sources, destinations;
  int *ranks; /* of the sources, and then of the destinations; NULL if there is no memory */
};

static struct neighbours with_room_for(int sources, int destinations) {
  size_t count = (size_t)sources + (size_t)destinations;
  return (struct neighbours){sources, destinations, scratch_of((2 * count + 1) * sizeof(int))}; /* with room for weights */
}

static struct neighbours neighbours_in_grid(MPI_Comm comm) {
  int dimensions = 0;
  OWN_CALL(Cartdim_get)(comm, &dimensions);
  struct neighbours found = with_room_for(2 * dimensions, 2 * dimensions);
  for (int i = 0; found.ranks && i < dimensions; i++) {
    int *pair = &found.ranks[2 * i];
    OWN_CALL(Cart_shift)(comm, i, 1, &pair[0], &pair[1]);
    pair[found.sources] = pair[0];
    pair[found.sources + 1] = pair[1];
  }
  return found;
}

static struct neighbours neighbours_in_graph(MPI_Comm comm) {
  int rank, count = 0;
  OWN_CALL(Comm_rank)(comm, &rank);
  OWN_CALL(Graph_neighbors_count)(comm, rank, &count);
  struct neighbours found = with_room_for(count, count);
  if (!found.ranks) return found;
  OWN_CALL(Graph_neighbors)(comm, rank, count, found.ranks);
  OWN_CALL(Graph_neighbors)(comm, rank, count, found.ranks + count);
  return found;
}

static struct neighbours neighbours_in_distributed_graph(MPI_Comm comm) {
  int in = 0, out = 0, is_weighted;
  OWN_CALL(Dist_graph_neighbors_count)(comm, &in, &out, &is_weighted);
  struct neighbours found = with_room_for(in, out);
  if (!found.ranks) return found;
  int *weights = found.ranks + in + out;
  OWN_CALL(Dist_graph_neighbors)(comm, in, found.ranks, weights, out, found.ranks + in, weights + in);
  return found;
}

static struct neighbours neighbours_in(MPI_Comm comm) {
  int topology = MPI_UNDEFINED;
  OWN_CALL(Topo_test)(comm, &topology);
  if (topology == MPI_CART) return neighbours_in_grid(comm);
  if (topology == MPI_GRAPH) return neighbours_in_graph(comm);
  if (topology == MPI_DIST_GRAPH) return neighbours_in_distributed_graph(comm);
  return (struct neighbours){0};
}

/* The count and the type of a block that goes nowhere need not be valid. */
#define PUT_BLOCKS(ranks, count, bytes_of_block)                  \
  for (int i = 0; i < (count); i++) {                             \
    bool exists = (ranks)[i] != MPI_PROC_NULL;                    \
    put(exists ? (uint64_t)(ranks)[i] : NO_ROOT);                 \
    put(exists ? bytes_of_block : 0);                             \
  }

/* The sizes are expressions in i, the number of the block. */
#define NOTE_NEIGHBOURS(request, sent, received)                                           \
  struct neighbours all = neighbours_in(comm);                                             \
  if (all.ranks) {                                                                         \
    begin_record(NEIGHBOURS, now(), 3 + 2 * ((size_t)all.sources + (size_t)all.destinations)); \
    put(HANDLE(comm));                                                                     \
    put(request);                                                                          \
    put((uint64_t)all.sources);                                                            \
    PUT_BLOCKS(all.ranks, all.sources, received)                                           \
    PUT_BLOCKS(all.ranks + all.sources, all.destinations, sent)                            \
    end_record();                                                                          \
  }

#define EXCHANGES(name, parameters, arguments, sent, received)                                                             \
  WRAP(Neighbor_##name, (SPREAD parameters, MPI_Comm comm), (SPREAD arguments, comm), NOTE_NEIGHBOURS(0, sent, received))  \
  WRAP(Ineighbor_##name, (SPREAD parameters, MPI_Comm comm, MPI_Request *request), (SPREAD arguments, comm, request),      \
       NOTE_NEIGHBOURS(HANDLE(*request), sent, received))

#define ALL_EXCHANGES(suffix, COUNT, OFFSET)                                                                                  \
  EXCHANGES(allgather##suffix, (const void *out, COUNT out_count, MPI_Datatype out_type, void *in, COUNT in_count, MPI_Datatype in_type), \
            (out, out_count, out_type, in, in_count, in_type), bytes_of(out_count, out_type), bytes_of(in_count, in_type))    \
  EXCHANGES(alltoall##suffix, (const void *out, COUNT out_count, MPI_Datatype out_type, void *in, COUNT in_count, MPI_Datatype in_type), \
            (out, out_count, out_type, in, in_count, in_type), bytes_of(out_count, out_type), bytes_of(in_count, in_type))    \
  EXCHANGES(allgatherv##suffix,                                                                                               \
            (const void *out, COUNT out_count, MPI_Datatype out_type,                                                         \
             void *in, const COUNT in_counts[], const OFFSET in_offsets[], MPI_Datatype in_type),                             \
            (out, out_count, out_type, in, in_counts, in_offsets, in_type),                                                   \
            bytes_of(out_count, out_type), bytes_of(in_counts[i], in_type))                                                   \
  EXCHANGES(alltoallv##suffix,                                                                                                \
            (const void *out, const COUNT out_counts[], const OFFSET out_offsets[], MPI_Datatype out_type,                    \
             void *in, const COUNT in_counts[], const OFFSET in_offsets[], MPI_Datatype in_type),                             \
            (out, out_counts, out_offsets, out_type, in, in_counts, in_offsets, in_type),                                     \
            bytes_of(out_counts[i], out_type), bytes_of(in_counts[i], in_type))                                               \
  EXCHANGES(alltoallw##suffix,                                                                                                \
            (const void *out, const COUNT out_counts[], const MPI_Aint out_offsets[], const MPI_Datatype out_types[],         \
             void *in, const COUNT in_counts[], const MPI_Aint in_offsets[], const MPI_Datatype in_types[]),                  \
            (out, out_counts, out_offsets, out_types, in, in_counts, in_offsets, in_types),                                   \
            bytes_of(out_counts[i], out_types[i]), bytes_of(in_counts[i], in_types[i]))

ALL_EXCHANGES(, int, int)
#ifdef HAS_LARGE_COUNTS
ALL_EXCHANGES(_c, MPI_Count, MPI_Aint)
#endif
