/* Calls that may wait, of which only the entry and the exit are noted. That keeps their time from counting as the program's own. */
#include "recorder.h"

#define NEIGHBOURS(name, parameters, arguments)                                          \
  WRAP(Neighbor_##name, (SPREAD parameters, MPI_Comm comm), (SPREAD arguments, comm), ) \
  WRAP(Ineighbor_##name, (SPREAD parameters, MPI_Comm comm, MPI_Request *request), (SPREAD arguments, comm, request), )
#define OUT const void *out, int out_count, MPI_Datatype out_type
#define IN void *in, int in_count, MPI_Datatype in_type
#define IN_EACH void *in, const int in_counts[], const int in_offsets[], MPI_Datatype in_type

NEIGHBOURS(allgather, (OUT, IN), (out, out_count, out_type, in, in_count, in_type))
NEIGHBOURS(alltoall, (OUT, IN), (out, out_count, out_type, in, in_count, in_type))
NEIGHBOURS(allgatherv, (OUT, IN_EACH), (out, out_count, out_type, in, in_counts, in_offsets, in_type))
NEIGHBOURS(alltoallv, (const void *out, const int out_counts[], const int out_offsets[], MPI_Datatype out_type, IN_EACH),
           (out, out_counts, out_offsets, out_type, in, in_counts, in_offsets, in_type))
NEIGHBOURS(alltoallw,
           (const void *out, const int out_counts[], const MPI_Aint out_offsets[], const MPI_Datatype out_types[],
            void *in, const int in_counts[], const MPI_Aint in_offsets[], const MPI_Datatype in_types[]),
           (out, out_counts, out_offsets, out_types, in, in_counts, in_offsets, in_types))

#define DATA int count, MPI_Datatype type, MPI_Status *status
#define ACCESSES(verb, buffer)                                                                                                \
  WRAP(File_##verb, (MPI_File file, buffer data, DATA), (file, data, count, type, status), )                                  \
  WRAP(File_##verb##_all, (MPI_File file, buffer data, DATA), (file, data, count, type, status), )                            \
  WRAP(File_##verb##_ordered, (MPI_File file, buffer data, DATA), (file, data, count, type, status), )                        \
  WRAP(File_##verb##_shared, (MPI_File file, buffer data, DATA), (file, data, count, type, status), )                         \
  WRAP(File_##verb##_at, (MPI_File file, MPI_Offset at, buffer data, DATA), (file, at, data, count, type, status), )          \
  WRAP(File_##verb##_at_all, (MPI_File file, MPI_Offset at, buffer data, DATA), (file, at, data, count, type, status), )

ACCESSES(read, void *)
ACCESSES(write, const void *)
WRAP(File_open, (MPI_Comm comm, const char *name, int mode, MPI_Info info, MPI_File *file), (comm, name, mode, info, file), )
WRAP(File_close, (MPI_File *file), (file), )
WRAP(File_sync, (MPI_File file), (file), )
WRAP(File_set_size, (MPI_File file, MPI_Offset size), (file, size), )
WRAP(File_set_view, (MPI_File file, MPI_Offset at, MPI_Datatype unit, MPI_Datatype layout, const char *form, MPI_Info info), (file, at, unit, layout, form, info), )

#define TARGET int rank, MPI_Aint at, int target_count, MPI_Datatype target_type
WRAP(Put, (OUT, TARGET, MPI_Win window), (out, out_count, out_type, rank, at, target_count, target_type, window), )
WRAP(Get, (IN, TARGET, MPI_Win window), (in, in_count, in_type, rank, at, target_count, target_type, window), )
WRAP(Accumulate, (OUT, TARGET, MPI_Op op, MPI_Win window), (out, out_count, out_type, rank, at, target_count, target_type, op, window), )
WRAP(Get_accumulate, (OUT, IN, TARGET, MPI_Op op, MPI_Win window), (out, out_count, out_type, in, in_count, in_type, rank, at, target_count, target_type, op, window), )
WRAP(Fetch_and_op, (const void *out, void *in, MPI_Datatype type, int rank, MPI_Aint at, MPI_Op op, MPI_Win window), (out, in, type, rank, at, op, window), )
WRAP(Compare_and_swap, (const void *out, const void *expected, void *in, MPI_Datatype type, int rank, MPI_Aint at, MPI_Win window),
     (out, expected, in, type, rank, at, window), )
WRAP(Win_create, (void *base, MPI_Aint size, int unit, MPI_Info info, MPI_Comm comm, MPI_Win *window), (base, size, unit, info, comm, window), )
WRAP(Win_allocate, (MPI_Aint size, int unit, MPI_Info info, MPI_Comm comm, void *base, MPI_Win *window), (size, unit, info, comm, base, window), )
WRAP(Win_allocate_shared, (MPI_Aint size, int unit, MPI_Info info, MPI_Comm comm, void *base, MPI_Win *window), (size, unit, info, comm, base, window), )
WRAP(Win_create_dynamic, (MPI_Info info, MPI_Comm comm, MPI_Win *window), (info, comm, window), )
WRAP(Win_free, (MPI_Win *window), (window), )
WRAP(Win_fence, (int hints, MPI_Win window), (hints, window), )
WRAP(Win_start, (MPI_Group group, int hints, MPI_Win window), (group, hints, window), )
WRAP(Win_post, (MPI_Group group, int hints, MPI_Win window), (group, hints, window), )
WRAP(Win_complete, (MPI_Win window), (window), )
WRAP(Win_wait, (MPI_Win window), (window), )
WRAP(Win_lock, (int kind, int rank, int hints, MPI_Win window), (kind, rank, hints, window), )
WRAP(Win_lock_all, (int hints, MPI_Win window), (hints, window), )
WRAP(Win_unlock, (int rank, MPI_Win window), (rank, window), )
WRAP(Win_unlock_all, (MPI_Win window), (window), )
WRAP(Win_flush, (int rank, MPI_Win window), (rank, window), )
WRAP(Win_flush_all, (MPI_Win window), (window), )
WRAP(Buffer_detach, (void *buffer, int *size), (buffer, size), )
