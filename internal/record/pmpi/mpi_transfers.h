/* The calls that have counts, for mpi_transfers.c, which defines COUNT, OFFSET and SIZED. */
#define EXPANDED(macro, ...) macro(__VA_ARGS__)
#define TRANSFER(name, ...) EXPANDED(WRAP, SIZED(name), __VA_ARGS__)
#define TRANSFER_WITH(name, ...) EXPANDED(WRAP_WITH, SIZED(name), __VA_ARGS__)

#define MESSAGE COUNT count, MPI_Datatype type, int peer, int tag, MPI_Comm comm
#define SENDS(blocking, immediate, persistent)                                                                                    \
  TRANSFER(blocking, (const void *data, MESSAGE), (data, count, type, peer, tag, comm),                                           \
           note_send(comm, peer, tag, bytes_of(count, type), NULL, false))                                                        \
  TRANSFER(immediate, (const void *data, MESSAGE, MPI_Request *request), (data, count, type, peer, tag, comm, request),           \
           note_send(comm, peer, tag, bytes_of(count, type), request, false))                                                     \
  TRANSFER(persistent, (const void *data, MESSAGE, MPI_Request *request), (data, count, type, peer, tag, comm, request),          \
           note_send(comm, peer, tag, bytes_of(count, type), request, true))

SENDS(Send, Isend, Send_init)
SENDS(Ssend, Issend, Ssend_init)
SENDS(Bsend, Ibsend, Bsend_init)
SENDS(Rsend, Irsend, Rsend_init)

TRANSFER_WITH(Recv, (void *data, MESSAGE, MPI_Status *status), (data, count, type, peer, tag, comm, status), KEEP_STATUS,
              if (peer != MPI_PROC_NULL) note_receive(comm, status, freedom_of(peer, tag)))
TRANSFER(Irecv, (void *data, MESSAGE, MPI_Request *request), (data, count, type, peer, tag, comm, request),
         note_post(comm, peer, tag, request, false))
TRANSFER(Recv_init, (void *data, MESSAGE, MPI_Request *request), (data, count, type, peer, tag, comm, request),
         note_post(comm, peer, tag, request, true))

#define EXCHANGED                                                  \
  note_send(comm, to, out_tag, bytes_of(count, type), NULL, false); \
  if (from != MPI_PROC_NULL) note_receive(comm, status, freedom_of(from, in_tag))
TRANSFER_WITH(Sendrecv,
              (const void *out, COUNT count, MPI_Datatype type, int to, int out_tag, void *in, COUNT in_count, MPI_Datatype in_type,
               int from, int in_tag, MPI_Comm comm, MPI_Status *status),
              (out, count, type, to, out_tag, in, in_count, in_type, from, in_tag, comm, status), KEEP_STATUS, EXCHANGED)
TRANSFER_WITH(Sendrecv_replace,
              (void *data, COUNT count, MPI_Datatype type, int to, int out_tag, int from, int in_tag, MPI_Comm comm, MPI_Status *status),
              (data, count, type, to, out_tag, from, in_tag, comm, status), KEEP_STATUS, EXCHANGED)

#define KEEP_MESSAGE MPI_Message kept = message ? *message : MPI_MESSAGE_NO_PROC
#define WITH_CLAIM(noting)           \
  if (kept != MPI_MESSAGE_NO_PROC) { \
    NOTE(CLAIM, HANDLE(kept));       \
    noting;                          \
  }
TRANSFER_WITH(Mrecv, (void *data, COUNT count, MPI_Datatype type, MPI_Message *message, MPI_Status *status),
              (data, count, type, message, status),
              KEEP_STATUS; KEEP_MESSAGE, WITH_CLAIM(note_receive(MPI_COMM_NULL, status, 0)))
TRANSFER_WITH(Imrecv, (void *data, COUNT count, MPI_Datatype type, MPI_Message *message, MPI_Request *request),
              (data, count, type, message, request),
              KEEP_MESSAGE, WITH_CLAIM(note_post(MPI_COMM_NULL, 0, 0, request, false)))

/* total is the bytes for so many ranks. Without types, all have the one. */
static uint64_t SIZED(total)(uint64_t ranks, const COUNT *counts, MPI_Datatype type, const MPI_Datatype *types) {
  uint64_t sum = 0;
  for (uint64_t i = 0; i < ranks; i++) sum += types ? bytes_of(counts[i], types[i]) : (uint64_t)counts[i];
  return types ? sum : bytes_of((MPI_Count)sum, type);
}

/* Bytes are counted as Score-P does: once for each rank that they go to or come from. */
#define COLLECTIVES(blocking, immediate, operation, root, parameters, arguments, sent, received)                                  \
  TRANSFER(blocking, (SPREAD parameters, MPI_Comm comm), (SPREAD arguments, comm), struct part p = part_in(comm, root);           \
           note_collective(operation, comm, root, sent, received, NULL))                                                          \
  TRANSFER(immediate, (SPREAD parameters, MPI_Comm comm, MPI_Request *request), (SPREAD arguments, comm, request),                \
           struct part p = part_in(comm, root); note_collective(operation, comm, root, sent, received, request))

#define OUT const void *out, COUNT out_count, MPI_Datatype out_type
#define IN void *in, COUNT in_count, MPI_Datatype in_type
#define OUT_EACH const void *out, const COUNT out_counts[], const OFFSET out_offsets[], MPI_Datatype out_type
#define IN_EACH void *in, const COUNT in_counts[], const OFFSET in_offsets[], MPI_Datatype in_type
#define REDUCED const void *out, void *in, COUNT count, MPI_Datatype type, MPI_Op op
#define ONE_OUT bytes_of(out_count, out_type)
#define ONE_IN bytes_of(in_count, in_type)
#define ONE bytes_of(count, type)
#define ALL_OUT SIZED(total)(p.others, out_counts, out_type, NULL)
#define ALL_IN SIZED(total)(p.others, in_counts, in_type, NULL)

COLLECTIVES(Bcast, Ibcast, BCAST, root, (void *data, COUNT count, MPI_Datatype type, int root), (data, count, type, root),
            p.is_root ? p.others * ONE : 0, p.is_leaf ? ONE : 0)
COLLECTIVES(Gather, Igather, GATHER, root, (OUT, IN, int root), (out, out_count, out_type, in, in_count, in_type, root),
            p.is_leaf ? ONE_OUT : 0, p.is_root ? p.others * ONE_IN : 0)
COLLECTIVES(Gatherv, Igatherv, GATHERV, root, (OUT, IN_EACH, int root),
            (out, out_count, out_type, in, in_counts, in_offsets, in_type, root),
            p.is_leaf ? ONE_OUT : 0, p.is_root ? ALL_IN : 0)
COLLECTIVES(Scatter, Iscatter, SCATTER, root, (OUT, IN, int root), (out, out_count, out_type, in, in_count, in_type, root),
            p.is_root ? p.others * ONE_OUT : 0, p.is_leaf ? ONE_IN : 0)
COLLECTIVES(Scatterv, Iscatterv, SCATTERV, root, (OUT_EACH, IN, int root),
            (out, out_counts, out_offsets, out_type, in, in_count, in_type, root),
            p.is_root ? ALL_OUT : 0, p.is_leaf ? ONE_IN : 0)
COLLECTIVES(Reduce, Ireduce, REDUCE, root, (REDUCED, int root), (out, in, count, type, op, root),
            p.is_leaf ? ONE : 0, p.is_root ? p.others * ONE : 0)

COLLECTIVES(Allgather, Iallgather, ALLGATHER, MPI_UNDEFINED, (OUT, IN), (out, out_count, out_type, in, in_count, in_type),
            p.others * (out == MPI_IN_PLACE ? ONE_IN : ONE_OUT), p.others * ONE_IN)
COLLECTIVES(Allgatherv, Iallgatherv, ALLGATHERV, MPI_UNDEFINED, (OUT, IN_EACH),
            (out, out_count, out_type, in, in_counts, in_offsets, in_type),
            p.others * (out == MPI_IN_PLACE ? bytes_of(in_counts[p.rank], in_type) : ONE_OUT), ALL_IN)
COLLECTIVES(Alltoall, Ialltoall, ALLTOALL, MPI_UNDEFINED, (OUT, IN), (out, out_count, out_type, in, in_count, in_type),
            p.others * (out == MPI_IN_PLACE ? ONE_IN : ONE_OUT), p.others * ONE_IN)
COLLECTIVES(Alltoallv, Ialltoallv, ALLTOALLV, MPI_UNDEFINED, (OUT_EACH, IN_EACH),
            (out, out_counts, out_offsets, out_type, in, in_counts, in_offsets, in_type),
            out == MPI_IN_PLACE ? ALL_IN : ALL_OUT, ALL_IN)
COLLECTIVES(Alltoallw, Ialltoallw, ALLTOALLW, MPI_UNDEFINED,
            (const void *out, const COUNT out_counts[], const OFFSET out_offsets[], const MPI_Datatype out_types[],
             void *in, const COUNT in_counts[], const OFFSET in_offsets[], const MPI_Datatype in_types[]),
            (out, out_counts, out_offsets, out_types, in, in_counts, in_offsets, in_types),
            SIZED(total)(p.others, out == MPI_IN_PLACE ? in_counts : out_counts, MPI_BYTE, out == MPI_IN_PLACE ? in_types : out_types),
            SIZED(total)(p.others, in_counts, MPI_BYTE, in_types))

COLLECTIVES(Allreduce, Iallreduce, ALLREDUCE, MPI_UNDEFINED, (REDUCED), (out, in, count, type, op), p.others * ONE, p.others * ONE)
COLLECTIVES(Scan, Iscan, SCAN, MPI_UNDEFINED, (REDUCED), (out, in, count, type, op),
            (p.size - (uint64_t)p.rank) * ONE, ((uint64_t)p.rank + 1) * ONE)
COLLECTIVES(Exscan, Iexscan, EXSCAN, MPI_UNDEFINED, (REDUCED),
            (out, in, count, type, op), (p.size - (uint64_t)p.rank - 1) * ONE, (uint64_t)p.rank * ONE)
COLLECTIVES(Reduce_scatter_block, Ireduce_scatter_block, REDUCE_SCATTER_BLOCK, MPI_UNDEFINED, (REDUCED), (out, in, count, type, op),
            p.size * ONE, p.others * ONE)
COLLECTIVES(Reduce_scatter, Ireduce_scatter, REDUCE_SCATTER, MPI_UNDEFINED,
            (const void *out, void *in, const COUNT counts[], MPI_Datatype type, MPI_Op op),
            (out, in, counts, type, op), SIZED(total)(p.size, counts, type, NULL), p.others * bytes_of(counts[p.rank], type))

#undef COUNT
#undef OFFSET
#undef SIZED
