/* Waits, tests and probes. */
#include "mpi_wrappers.h"

#include <stdlib.h>

uint64_t bytes_of(MPI_Count count, MPI_Datatype type) {
  MPI_Count size = 0;
  if (count > 0 && type != MPI_DATATYPE_NULL) OWN_CALL(Type_size_x)(type, &size);
  return (uint64_t)(count * size);
}

/* The status of a send is undefined, and MPI_Get_count may abort on it. So this reads the fields, which are part of each ABI. */
#if defined OPEN_MPI
uint64_t bytes_in(const MPI_Status *status) { return status->_ucount; }
#elif defined MPICH
uint64_t bytes_in(const MPI_Status *status) {
  uint64_t high = (unsigned)status->count_hi_and_cancelled >> 1;
  return high << 32 | (unsigned)status->count_lo;
}
#elif defined MPI_ABI_VERSION
/* The standard leaves these fields to the library. This is MPICH's use of them; a wrong size would only misjudge a send's wait. */
uint64_t bytes_in(const MPI_Status *status) {
  return (uint64_t)((unsigned)status->MPI_internal[1] >> 1) << 32 | (unsigned)status->MPI_internal[0];
}
#else
#error "pathtune records Open MPI, MPICH, the libraries that derive from them, and the standard ABI"
#endif

static void complete(MPI_Request request, MPI_Status *status) {
  int is_cancelled = 0;
  if (request == MPI_REQUEST_NULL) return;
  OWN_CALL(Test_cancelled)(status, &is_cancelled);
  NOTE(COMPLETE, HANDLE(request), (uint64_t)status->MPI_SOURCE, (uint64_t)status->MPI_TAG, bytes_in(status), is_cancelled != 0);
}

__attribute__((noinline)) static void grow_scratch(size_t size) {
  free(self.scratch);
  self.scratch = calloc(size, 1);
  self.scratch_size = self.scratch ? size : 0;
}

/* scratch_of returns the thread's memory for one call, or NULL. */
void *scratch_of(size_t size) {
  if (size > self.scratch_size) grow_scratch(size);
  return self.scratch;
}

/* keep returns a copy of the requests, which the call will reset, and gives statuses to a caller who wants none. */
INLINE MPI_Request *keep(int count, const MPI_Request *requests, MPI_Status **statuses) {
  size_t size = count > 0 && requests ? (size_t)count * (sizeof(MPI_Request) + sizeof(MPI_Status)) : 0;
  MPI_Request *kept = scratch_of(size);
  if (size == 0 || !kept) return NULL;
  /* There are mostly so few that memcpy would take longer, and volatile keeps the compiler from calling it. */
  for (int i = 0; i < count; i++) ((volatile MPI_Request *)kept)[i] = requests[i];
  if (statuses && *statuses == MPI_STATUSES_IGNORE) *statuses = (MPI_Status *)(kept + count);
  return kept;
}

static void complete_each(const MPI_Request *kept, int count, const int *indices, MPI_Status *statuses) {
  for (int i = 0; kept && count != MPI_UNDEFINED && i < count; i++) {
    int index = indices ? indices[i] : i;
    if (index != MPI_UNDEFINED) complete(kept[index], &statuses[i]);
  }
}

static void match(MPI_Comm comm, const MPI_Message *message) {
  if (*message != MPI_MESSAGE_NO_PROC) NOTE(MATCH, HANDLE(comm), HANDLE(*message));
}

/* A loop that polls several sources or requests in turn takes whichever comes first, as a wildcard does. It shows in a success
 * that follows a failure for another. note_outcome returns whether the poll succeeded. */
INLINE bool note_outcome(bool has_succeeded, uint64_t polled) {
  if (!has_succeeded) self.failed_poll = polled + 1;
  return has_succeeded;
}

static uint64_t freedom_of_success(uint64_t polled) {
  bool is_after_other = self.failed_poll != 0 && self.failed_poll != polled + 1;
  self.failed_poll = 0;
  return is_after_other ? AFTER_OTHER_POLL : 0;
}

static void note_tested(MPI_Request request) {
  if (request != MPI_REQUEST_NULL && freedom_of_success(HANDLE(request))) NOTE(FOUND, AFTER_OTHER_POLL);
}

/* SOURCE stays clear of the one number that failed_poll cannot hold, since MPI_ANY_SOURCE may be -1. */
#define SOURCE(source) ((uint64_t)(unsigned)(source))

static void note_probed(int source, int tag) { NOTE(FOUND, freedom_of(source, tag) | freedom_of_success(SOURCE(source))); }

#define KEEP_ONE(count, requests) \
  KEEP_STATUS;                    \
  MPI_Request *kept = keep(count, requests, NULL)
#define KEEP_ALL MPI_Request *kept = keep(count, requests, &statuses)

WRAP_WITH(Wait, (MPI_Request *request, MPI_Status *status), (request, status), KEEP_ONE(1, request), complete_each(kept, 1, NULL, status))
WRAP_WITH(Waitany, (int count, MPI_Request requests[], int *index, MPI_Status *status), (count, requests, index, status),
          KEEP_ONE(count, requests), complete_each(kept, 1, index, status))
WRAP_WITH(Waitall, (int count, MPI_Request requests[], MPI_Status statuses[]), (count, requests, statuses),
          KEEP_ALL, complete_each(kept, count, NULL, statuses))
WRAP_WITH(Waitsome, (int count, MPI_Request requests[], int *done, int indices[], MPI_Status statuses[]),
          (count, requests, done, indices, statuses),
          KEEP_ALL, complete_each(kept, *done, indices, statuses))

POLL(Test, (MPI_Request *request, int *flag, MPI_Status *status), (request, flag, status),
     KEEP_ONE(1, request), kept && note_outcome(*flag, HANDLE(*kept)), note_tested(*kept); complete_each(kept, 1, NULL, status))
POLL(Testany, (int count, MPI_Request requests[], int *index, int *flag, MPI_Status *status), (count, requests, index, flag, status),
     KEEP_ONE(count, requests), *flag, complete_each(kept, 1, index, status))
POLL(Testall, (int count, MPI_Request requests[], int *flag, MPI_Status statuses[]), (count, requests, flag, statuses),
     KEEP_ALL, *flag, complete_each(kept, count, NULL, statuses))
POLL(Testsome, (int count, MPI_Request requests[], int *done, int indices[], MPI_Status statuses[]),
     (count, requests, done, indices, statuses),
     KEEP_ALL, *done != 0, complete_each(kept, *done, indices, statuses))
POLL(Request_get_status, (MPI_Request request, int *flag, MPI_Status *status), (request, flag, status),
     KEEP_STATUS, *flag, complete(request, status))

WRAP(Probe, (int source, int tag, MPI_Comm comm, MPI_Status *status), (source, tag, comm, status),
     NOTE(FOUND, freedom_of(source, tag)))
WRAP(Mprobe, (int source, int tag, MPI_Comm comm, MPI_Message *message, MPI_Status *status), (source, tag, comm, message, status),
     NOTE(FOUND, freedom_of(source, tag)); match(comm, message))
POLL(Iprobe, (int source, int tag, MPI_Comm comm, int *flag, MPI_Status *status), (source, tag, comm, flag, status), ,
     note_outcome(*flag, SOURCE(source)), note_probed(source, tag))
POLL(Improbe, (int source, int tag, MPI_Comm comm, int *flag, MPI_Message *message, MPI_Status *status),
     (source, tag, comm, flag, message, status), ,
     note_outcome(*flag, SOURCE(source)), note_probed(source, tag); match(comm, message))

/* Open MPI gives a request a new handle if its last message is still on its way. */
static void start_each(const MPI_Request *kept, int count, const MPI_Request *requests) {
  for (int i = 0; i < count; i++) NOTE(START, HANDLE(kept ? kept[i] : requests[i]), HANDLE(requests[i]));
}

WRAP_WITH(Start, (MPI_Request *request), (request), MPI_Request *kept = keep(1, request, NULL), start_each(kept, 1, request))
WRAP_WITH(Startall, (int count, MPI_Request requests[]), (count, requests), MPI_Request *kept = keep(count, requests, NULL),
          start_each(kept, count, requests))
WRAP(Cancel, (MPI_Request *request), (request), NOTE(CANCEL, HANDLE(*request)))
WRAP_WITH(Request_free, (MPI_Request *request), (request), MPI_Request *kept = keep(1, request, NULL), if (kept) NOTE(FREE, HANDLE(*kept)))
