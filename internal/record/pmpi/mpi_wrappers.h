/* The wrappers of those MPI functions that have more to note than their time. They run only for the MPI of this mpi.h. */
#ifndef PATHTUNE_MPI_WRAPPERS_H
#define PATHTUNE_MPI_WRAPPERS_H

#include "mpi_entry.h"

#include <mpi.h>

/* MPI 4 has each call with counts twice, the second time with large ones. */
#if MPI_VERSION >= 4 && (defined MPICH || defined MPI_ABI_VERSION)
#define HAS_LARGE_COUNTS
#endif

#pragma GCC visibility push(hidden)

/* mpi_requests.c, mpi_communicators.c */
uint64_t bytes_of(MPI_Count count, MPI_Datatype type);
uint64_t bytes_in(const MPI_Status *status);
void *scratch_of(size_t size);
void note_communicator(MPI_Comm comm, MPI_Comm parent);
void put_world_ranks(MPI_Group group, int size);

/* mpi_locations.c */
void begin_phase(void);

/* mpi_roll_call.c */
bool answer_roll_call(uint64_t job);
bool is_everyone_present(uint64_t job, int rank, int size);

/* mpi_world.c */
void *find_in_mpi(void **known, const char *name);

#pragma GCC visibility pop

/* The recorder must not be linked to MPI, so it looks up what it uses itself. Open MPI's handles are addresses there too. */
#define SYMBOL_OF_MPI(name)                                    \
  ({                                                           \
    static void *known;                                        \
    void *address = __atomic_load_n(&known, __ATOMIC_RELAXED); \
    address ? address : find_in_mpi(&known, name);             \
  })
#define OWN_CALL(name) ((__typeof__(&PMPI_##name))SYMBOL_OF_MPI("PMPI_" #name))
#ifdef OPEN_MPI
#undef OMPI_PREDEFINED_GLOBAL
#define OMPI_PREDEFINED_GLOBAL(type, global) ((type)SYMBOL_OF_MPI(#global))
#endif

#define WRAPPER(name, ...) \
  __attribute__((visibility("hidden"))) int wrapper_of_MPI_##name(const struct invocation *invocation, ##__VA_ARGS__)
#define WRAPPER_WITH(name, ...) WRAPPER(name, __VA_ARGS__)
#define REAL_MPI(name) ((__typeof__(&PMPI_##name))invocation->real)

/* WRAP defines a call whose notes follow its success. WRAP_WITH first runs a statement, which may change the arguments. */
#define WRAP(name, parameters, arguments, ...) WRAP_WITH(name, parameters, arguments, , __VA_ARGS__)
#define WRAP_WITH(name, parameters, arguments, before, ...)                                \
  WRAPPER_WITH(name, SPREAD parameters) {                                                  \
    UNTIL_RETURN(leave_scope) bool is_entered = enter(invocation->call, invocation->from); \
    if (!is_entered) return REAL_MPI(name) arguments;                                      \
    before;                                                                                \
    int result = REAL_MPI(name) arguments;                                                 \
    if (result == MPI_SUCCESS) {                                                           \
      __VA_ARGS__;                                                                         \
    }                                                                                      \
    return result;                                                                         \
  }

/* A poll that fails is a quiet call. */
#define POLL(name, parameters, arguments, before, succeeded, ...) \
  WRAPPER_WITH(name, SPREAD parameters) {                         \
    QUIET_CALL(invocation);                                       \
    if (!quiet.is_recorded) return REAL_MPI(name) arguments;      \
    before;                                                       \
    int result = REAL_MPI(name) arguments;                        \
    if (result == MPI_SUCCESS && (succeeded)) {                   \
      enter_after_all(&quiet);                                    \
      __VA_ARGS__;                                                \
    }                                                             \
    return result;                                                \
  }

INLINE uint64_t freedom_of(int source, int tag) {
  return (source == MPI_ANY_SOURCE ? FROM_ANY_SOURCE : 0) | (tag == MPI_ANY_TAG ? WITH_ANY_TAG : 0);
}

#define KEEP_STATUS     \
  MPI_Status own = {0}; \
  if (status == MPI_STATUS_IGNORE) status = &own

/* OTF2's numbers */
enum operation {
  BARRIER, BCAST, GATHER, GATHERV, SCATTER, SCATTERV, ALLGATHER, ALLGATHERV, ALLTOALL, ALLTOALLV, ALLTOALLW,
  ALLREDUCE, REDUCE, REDUCE_SCATTER, SCAN, EXSCAN, REDUCE_SCATTER_BLOCK, CREATE_HANDLE, DESTROY_HANDLE,
};
#define NO_ROOT 0xFFFFFFFFu
#define ROOT_IS_CALLER 0xFFFFFFFEu
#define ROOT_IN_THIS_GROUP 0xFFFFFFFDu

#endif
