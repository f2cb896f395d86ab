/* Messages and collectives. */
#include "mpi_wrappers.h"

static void note_send(MPI_Comm comm, int peer, int tag, uint64_t bytes, const MPI_Request *request, bool persists) {
  if (peer == MPI_PROC_NULL) return;
  if (persists) note(PERSIST, now(), 0, NULL);
  note(SEND, now(), request ? 5 : 4, (uint64_t[]){HANDLE(comm), (uint64_t)peer, (uint64_t)tag, bytes, request ? HANDLE(*request) : 0});
}

static void note_receive(MPI_Comm comm, const MPI_Status *status, uint64_t freedom) {
  NOTE(RECEIVE, HANDLE(comm), (uint64_t)status->MPI_SOURCE, (uint64_t)status->MPI_TAG, bytes_in(status), freedom);
}

static void note_post(MPI_Comm comm, int peer, int tag, const MPI_Request *request, bool persists) {
  if (peer == MPI_PROC_NULL) return;
  if (persists) note(PERSIST, now(), 0, NULL);
  NOTE(POST, HANDLE(comm), HANDLE(*request), freedom_of(peer, tag));
}

/* part is a rank's place in a collective. Most arguments mean something, and may be looked at, only on one side of it. */
struct part {
  int rank;
  uint64_t size, others; /* of its own group, and of the one that it sends to */
  bool is_root, is_leaf;
};

static struct part part_in(MPI_Comm comm, int root) {
  int is_inter, rank, size, others;
  OWN_CALL(Comm_test_inter)(comm, &is_inter);
  OWN_CALL(Comm_rank)(comm, &rank);
  OWN_CALL(Comm_size)(comm, &size);
  others = size;
  if (is_inter) OWN_CALL(Comm_remote_size)(comm, &others);
  bool is_root = is_inter ? root == MPI_ROOT : root == rank;
  return (struct part){rank, (uint64_t)size, (uint64_t)others, is_root, !is_root && root != MPI_PROC_NULL};
}

static void note_collective(enum operation operation, MPI_Comm comm, int root, uint64_t sent, uint64_t received,
                            const MPI_Request *request) {
  uint64_t given = root == MPI_UNDEFINED   ? NO_ROOT
                   : root == MPI_ROOT      ? ROOT_IS_CALLER
                   : root == MPI_PROC_NULL ? ROOT_IN_THIS_GROUP
                                           : (uint64_t)root;
  note(COLLECTIVE, now(), request ? 6 : 5, (uint64_t[]){HANDLE(comm), operation, given, sent, received, request ? HANDLE(*request) : 0});
  begin_phase();
}

WRAP(Barrier, (MPI_Comm comm), (comm), note_collective(BARRIER, comm, MPI_UNDEFINED, 0, 0, NULL))
WRAP(Ibarrier, (MPI_Comm comm, MPI_Request *request), (comm, request), note_collective(BARRIER, comm, MPI_UNDEFINED, 0, 0, request))

#define COUNT int
#define OFFSET int
#define SIZED(name) name
#include "mpi_transfers.h"

#ifdef HAS_LARGE_COUNTS
#define COUNT MPI_Count
#define OFFSET MPI_Aint
#define SIZED(name) name##_c
#include "mpi_transfers.h"
#endif
