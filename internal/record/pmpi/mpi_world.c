/* MPI_Init and MPI_Finalize, where the processes learn who they are and align their clocks. */
#include "mpi_wrappers.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define ROUND_TRIPS 30

const struct link_map *mpi_library;

/* The program has a copy of its own of each object that it names itself. */
void *find_in_mpi(void **known, const char *name) {
  void *address = symbol_in_program(name);
  if (!address) address = symbol_in(mpi_library, name);
  __atomic_store_n(known, address, __ATOMIC_RELAXED);
  return address;
}

/* The families of MPI agree on no handle or constant. */
#define STANDARD_FAMILY "the standard MPI ABI"
#if defined MPI_ABI_VERSION && !defined MPICH && !defined OPEN_MPI
#define OWN_FAMILY STANDARD_FAMILY
#elif defined OPEN_MPI
#define OWN_FAMILY "Open MPI"
#else
#define OWN_FAMILY "MPICH"
#endif

static const char *family_of(const struct link_map *object) {
  if (strstr(library_name(object), "libmpi_abi")) return STANDARD_FAMILY;
  if (symbol_in(object, "ompi_mpi_comm_world")) return "Open MPI";
  if (symbol_in(object, "MPIR_Dup_fn")) return "MPICH";
  return "an MPI of unknown kind";
}

/* choose_library reports whether the object that MPI_Init goes to is to be recorded. A tool or a stub has no profiling
 * interface of its own, and is passed over. */
bool choose_library(const struct link_map *object) {
  if (mpi_library || !symbol_in(object, "PMPI_Init") || !symbol_in(object, "PMPI_Comm_group") || !step_inside()) return false;
  const char *family = family_of(object);
  if (strcmp(family, OWN_FAMILY) == 0) {
    mpi_library = object;
  } else {
    SHIELD;
    int file = open_in_spool("foreign", O_WRONLY | O_CREAT | O_EXCL);
    if (file >= 0) {
      dprintf(file, "the recorder was compiled for %s, and the program uses %s", OWN_FAMILY, family);
      close(file);
    }
  }
  step_outside();
  return mpi_library != NULL;
}

static bool is_leader; /* the first rank on its clock */
static MPI_Comm leaders;

static void tell_time(int size) {
  for (int i = 0; i < ROUND_TRIPS * (size - 1); i++) {
    int peer = 1 + i / ROUND_TRIPS;
    OWN_CALL(Recv)(NULL, 0, MPI_BYTE, peer, 0, leaders, MPI_STATUS_IGNORE);
    uint64_t time = now();
    OWN_CALL(Send)(&time, 1, MPI_UINT64_T, peer, 0, leaders);
  }
}

/* ask_time believes the answer of rank 0 that took least. */
static void ask_time(int which) {
  uint64_t shortest = UINT64_MAX;
  for (int i = 0; i < ROUND_TRIPS; i++) {
    uint64_t theirs;
    uint64_t asked = now();
    OWN_CALL(Sendrecv)(NULL, 0, MPI_BYTE, 0, 0, &theirs, 1, MPI_UINT64_T, 0, 0, leaders, MPI_STATUS_IGNORE);
    uint64_t trip = now() - asked;
    if (trip < shortest) {
      shortest = trip;
      process->alignments[which].offset = (int64_t)(theirs - (asked + trip / 2));
      process->alignments[which].time = asked + trip / 2;
    }
  }
}

static void align(int which) {
  int rank, size;
  OWN_CALL(Comm_rank)(leaders, &rank);
  OWN_CALL(Comm_size)(leaders, &size);
  if (rank == 0) {
    process->alignments[which].time = now();
    tell_time(size);
  } else {
    ask_time(which);
  }
}

/* MPI_Finalize deletes the attributes of MPI_COMM_SELF first, the oldest last. So this runs after the program's own clean-up,
 * which may still communicate. */
static int align_at_end(MPI_Comm comm, int key, void *value, void *state) {
  (void)comm, (void)key, (void)value, (void)state;
  if (is_leader && process) {
    align(1);
    OWN_CALL(Comm_free)(&leaders);
  }
  is_leader = false;
  return MPI_SUCCESS;
}

static int copy_nothing(MPI_Comm comm, int key, void *state, void *value, void *copy, int *is_copied) {
  (void)comm, (void)key, (void)state, (void)value, (void)copy;
  *is_copied = false;
  return MPI_SUCCESS;
}

/* A clock's identity is split with by halves, since a colour is a positive int. */
static bool is_first_on_clock(int rank) {
  MPI_Comm coarse, fine;
  int place;
  OWN_CALL(Comm_split)(MPI_COMM_WORLD, (int)(process->clock >> 33), rank, &coarse);
  OWN_CALL(Comm_split)(coarse, (int)(process->clock & 0x7fffffff), rank, &fine);
  OWN_CALL(Comm_rank)(fine, &place);
  OWN_CALL(Comm_free)(&fine);
  OWN_CALL(Comm_free)(&coarse);
  return place == 0;
}

static void align_clocks(int rank) {
  is_leader = is_first_on_clock(rank);
  OWN_CALL(Comm_split)(MPI_COMM_WORLD, is_leader ? 0 : MPI_UNDEFINED, rank, &leaders);
  if (is_leader) {
    int key;
    align(0);
    OWN_CALL(Comm_create_keyval)(copy_nothing, align_at_end, &key, NULL);
    OWN_CALL(Comm_set_attr)(MPI_COMM_SELF, key, NULL);
  }
  OWN_CALL(Barrier)(MPI_COMM_WORLD);
}

static void join_world(bool has_answered) {
  int rank, size;
  OWN_CALL(Comm_rank)(MPI_COMM_WORLD, &rank);
  OWN_CALL(Comm_size)(MPI_COMM_WORLD, &size);
  process->rank = (uint64_t)rank;
  process->world = HANDLE(MPI_COMM_WORLD);
  process->ranks = (uint64_t)size;
  if (self.header) {
    self.header->world = process->world;
    self.header->world_life = self.slot->lives;
  }
  if (self.depth > 0) { /* The program has hooks. */
    process->is_sampled = false;
    stop_sampling();
  }
  note_communicator(MPI_COMM_SELF, MPI_COMM_NULL);
  note_code();
  measure_margin();
  if (has_answered && is_everyone_present(process->job, rank, size) && size > 1) align_clocks(rank);
  open_usage(now());
  is_in_world = true;
}

#define STARTS(name, parameters, arguments)                                                \
  WRAPPER_WITH(name, SPREAD parameters) {                                                  \
    UNTIL_RETURN(leave_scope) bool is_entered = enter(invocation->call, invocation->from); \
    bool has_answered = is_entered && answer_roll_call(process->job);                      \
    int result = REAL_MPI(name) arguments;                                                 \
    if (is_entered && result == MPI_SUCCESS) join_world(has_answered);                     \
    return result;                                                                         \
  }

STARTS(Init, (int *argc, char ***argv), (argc, argv))
STARTS(Init_thread, (int *argc, char ***argv, int required, int *provided), (argc, argv, required, provided))

WRAPPER(Finalize) {
  UNTIL_RETURN(leave_scope) bool is_entered = enter(invocation->call, invocation->from);
  if (is_entered) close_usage(now());
  is_in_world = false;
  return REAL_MPI(Finalize)();
}
