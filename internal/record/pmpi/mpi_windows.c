/* Windows, and the calls that synchronise their use. */
#include "mpi_windows.h"

static void note_window_collective(MPI_Win window, enum operation operation) {
  NOTE(WINDOW_COLLECTIVE, HANDLE(window), operation);
  begin_phase();
}

static void note_window(MPI_Win window, MPI_Comm comm) {
  NOTE(WINDOW, HANDLE(window), HANDLE(comm));
  note_window_collective(window, CREATE_HANDLE);
}

#define MAKES_WINDOWS(suffix, UNIT)                                                                                        \
  WRAP(Win_create##suffix, (void *base, MPI_Aint size, UNIT unit, MPI_Info info, MPI_Comm comm, MPI_Win *made),            \
       (base, size, unit, info, comm, made), note_window(*made, comm))                                                     \
  WRAP(Win_allocate##suffix, (MPI_Aint size, UNIT unit, MPI_Info info, MPI_Comm comm, void *base, MPI_Win *made),          \
       (size, unit, info, comm, base, made), note_window(*made, comm))                                                     \
  WRAP(Win_allocate_shared##suffix, (MPI_Aint size, UNIT unit, MPI_Info info, MPI_Comm comm, void *base, MPI_Win *made),   \
       (size, unit, info, comm, base, made), note_window(*made, comm))

MAKES_WINDOWS(, int)
#ifdef HAS_LARGE_COUNTS
MAKES_WINDOWS(_c, MPI_Aint)
#endif
WRAP(Win_create_dynamic, (MPI_Info info, MPI_Comm comm, MPI_Win *made), (info, comm, made), note_window(*made, comm))
WRAP_WITH(Win_free, (MPI_Win *window), (window), MPI_Win kept = window ? *window : MPI_WIN_NULL,
          note_window_collective(kept, DESTROY_HANDLE))
WRAP(Win_fence, (int assertion, MPI_Win window), (assertion, window), note_window_collective(window, BARRIER))

static void note_epoch(MPI_Win window, bool exposes, MPI_Group group) {
  int size = 0;
  OWN_CALL(Group_size)(group, &size);
  begin_record(EPOCH_BEGIN, now(), 2 + (size_t)size);
  put(HANDLE(window));
  put(exposes);
  put_world_ranks(group, size);
  end_record();
}

WRAP(Win_post, (MPI_Group group, int assertion, MPI_Win window), (group, assertion, window), note_epoch(window, true, group))
WRAP(Win_start, (MPI_Group group, int assertion, MPI_Win window), (group, assertion, window), note_epoch(window, false, group))
WRAP(Win_complete, (MPI_Win window), (window), NOTE(EPOCH_END, HANDLE(window), false))
WRAP(Win_wait, (MPI_Win window), (window), NOTE(EPOCH_END, HANDLE(window), true))
POLL(Win_test, (MPI_Win window, int *flag), (window, flag), , *flag, NOTE(EPOCH_END, HANDLE(window), true))

/* No rank has a negative number, and the libraries differ on which is MPI_PROC_NULL. */
#define ALL_TARGETS (-1)
#define NOTE_AT(kind, target, ...) NOTE(kind, HANDLE(window), (uint32_t)(target), ##__VA_ARGS__)
#define NOTE_IF_RANK(kind, target, ...) (target >= 0 ? NOTE_AT(kind, target, ##__VA_ARGS__) : (void)0)

PASSIVE(Win_lock, (int type, int target, int assertion, MPI_Win window), (type, target, assertion, window),
        bool is_exclusive = type == MPI_LOCK_EXCLUSIVE, should_note_lock(window, target, is_exclusive, &quiet),
        NOTE_IF_RANK(WINDOW_LOCK, target, is_exclusive, merged_holds(window, target)), begin_hold(window, target, &quiet))
PASSIVE(Win_lock_all, (int assertion, MPI_Win window), (assertion, window), , should_note_lock(window, ALL_TARGETS, false, &quiet),
        NOTE_AT(WINDOW_LOCK, ALL_TARGETS, false, 0), begin_hold(window, ALL_TARGETS, &quiet))
PASSIVE(Win_unlock, (int target, MPI_Win window), (target, window), , should_note_unlock(window, target, &quiet),
        NOTE_IF_RANK(WINDOW_UNLOCK, target), )
PASSIVE(Win_unlock_all, (MPI_Win window), (window), , should_note_unlock(window, ALL_TARGETS, &quiet),
        NOTE_AT(WINDOW_UNLOCK, ALL_TARGETS), )

#define FLUSHES(one, all)                                                                                                 \
  PASSIVE(one, (int target, MPI_Win window), (target, window), , should_note_flush(), NOTE_IF_RANK(WINDOW_FLUSH, target), ) \
  PASSIVE(all, (MPI_Win window), (window), , should_note_flush(), NOTE_AT(WINDOW_FLUSH, ALL_TARGETS), )

FLUSHES(Win_flush, Win_flush_all)
FLUSHES(Win_flush_local, Win_flush_local_all)
