/* One-sided communication. A program may make many millions of these calls, so most of them stay quiet. See mpi_locations.c. */
#ifndef PATHTUNE_MPI_WINDOWS_H
#define PATHTUNE_MPI_WINDOWS_H

#include "mpi_wrappers.h"

#pragma GCC visibility push(hidden)

/* access is what a transfer does to its target's memory. */
struct rma_access {
  MPI_Win window;
  int target;
  MPI_Aint displacement;
  enum access_kind kind;
  uint64_t bytes;
  uint64_t merged; /* how many like it went unnoted since the one before */
};

/* mpi_locations.c */
bool should_note_access(struct rma_access *access, const struct quiet_call *quiet);
bool should_note_flush(void);
bool should_note_lock(MPI_Win window, int target, bool is_exclusive, const struct quiet_call *quiet);
void begin_hold(MPI_Win window, int target, const struct quiet_call *quiet);
uint64_t merged_holds(MPI_Win window, int target);
bool should_note_unlock(MPI_Win window, int target, const struct quiet_call *quiet);
bool is_merging_accesses(void);

#pragma GCC visibility pop

/* A call that takes longer may have waited for another rank. That is twice what the reader needs to see a wait. */
#define LONG_CALL_NANOSECONDS 20000

INLINE bool has_taken_long(struct quiet_call *quiet) {
  if (quiet->invocation->is_untimed) return false;
  quiet->ended = now();
  return quiet->ended - quiet->began > LONG_CALL_NANOSECONDS;
}

/* PASSIVE defines a call that is noted if it is wanted beforehand, or takes long. Otherwise it is a quiet one. */
#define PASSIVE(name, parameters, arguments, before, is_wanted, noting, after) \
  WRAPPER_WITH(name, SPREAD parameters) {                                      \
    QUIET_CALL(invocation);                                                    \
    if (!quiet.is_recorded) return REAL_MPI(name) arguments;                   \
    before;                                                                    \
    if (is_wanted) enter_after_all(&quiet);                                    \
    quiet.may_lie_apart = is_merging_accesses();                               \
    int result = REAL_MPI(name) arguments;                                     \
    if (!quiet.is_entered && has_taken_long(&quiet)) enter_after_all(&quiet);  \
    if (quiet.is_entered && result == MPI_SUCCESS) noting;                     \
    after;                                                                     \
    return result;                                                             \
  }

#endif
