/* The transfers of one-sided communication. */
#include "mpi_windows.h"

static void note_access(const struct rma_access *access, const MPI_Request *request) {
  if (access->target == MPI_PROC_NULL) return;
  uint64_t values[] = {HANDLE(access->window), (uint64_t)access->target, access->kind,  (uint64_t)access->displacement,
                       access->bytes,          access->merged,           request ? HANDLE(*request) : 0};
  note(WINDOW_ACCESS, now(), COUNT_OF(values) - !request, values);
}

static enum access_kind kind_of_fetch(MPI_Op op) {
  if (op == MPI_NO_OP) return ACCESS_FETCH;
  if (op == MPI_REPLACE) return ACCESS_SWAP;
  return op == MPI_SUM ? ACCESS_ADD : ACCESS_UPDATE;
}

#define ACCESS(name, parameters, arguments, what, count, type, request)                                   \
  PASSIVE(name, parameters, arguments,                                                                    \
          struct rma_access access = ((struct rma_access){window, target, at, what, bytes_of(count, type), 0}),   \
          should_note_access(&access, &quiet), note_access(&access, request), )

ACCESS(Fetch_and_op, (const void *out, void *in, MPI_Datatype type, int target, MPI_Aint at, MPI_Op op, MPI_Win window),
       (out, in, type, target, at, op, window), kind_of_fetch(op), 1, type, NULL)
ACCESS(Compare_and_swap, (const void *out, const void *expected, void *in, MPI_Datatype type, int target, MPI_Aint at, MPI_Win window),
       (out, expected, in, type, target, at, window), ACCESS_COMPARE, 1, type, NULL)

/* BOTH defines a transfer, and its twin that has a request. */
#define BOTH(plain, requested, parameters, arguments, what)                                                                   \
  ACCESS(plain, (SPREAD parameters, MPI_Win window), (SPREAD arguments, window), what, count, type, NULL)                     \
  ACCESS(requested, (SPREAD parameters, MPI_Win window, MPI_Request *request), (SPREAD arguments, window, request), what, count, \
         type, request)

#define THERE(COUNT) int target, MPI_Aint at, COUNT count, MPI_Datatype type
#define TRANSFERS(suffix, COUNT)                                                                                              \
  BOTH(Put##suffix, Rput##suffix, (const void *out, COUNT out_count, MPI_Datatype out_type, THERE(COUNT)),                    \
       (out, out_count, out_type, target, at, count, type), ACCESS_PUT)                                                       \
  BOTH(Get##suffix, Rget##suffix, (void *in, COUNT in_count, MPI_Datatype in_type, THERE(COUNT)),                             \
       (in, in_count, in_type, target, at, count, type), ACCESS_GET)                                                          \
  BOTH(Accumulate##suffix, Raccumulate##suffix, (const void *out, COUNT out_count, MPI_Datatype out_type, THERE(COUNT), MPI_Op op), \
       (out, out_count, out_type, target, at, count, type, op), ACCESS_ACCUMULATE)                                            \
  BOTH(Get_accumulate##suffix, Rget_accumulate##suffix,                                                                       \
       (const void *out, COUNT out_count, MPI_Datatype out_type, void *in, COUNT in_count, MPI_Datatype in_type, THERE(COUNT), \
        MPI_Op op),                                                                                                           \
       (out, out_count, out_type, in, in_count, in_type, target, at, count, type, op), kind_of_fetch(op))

TRANSFERS(, int)
#ifdef HAS_LARGE_COUNTS
TRANSFERS(_c, MPI_Count)
#endif
