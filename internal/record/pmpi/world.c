/* MPI_Init and MPI_Finalize, where the processes learn who they are and align their clocks. */
#include "recorder.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define ROUND_TRIPS 30

static MPI_Comm leaders = MPI_COMM_NULL; /* the first rank on each clock */

/* The two families of MPI agree on no handle or constant, so the program would compute nonsense. */
static void check_library(void) {
  static char version[1 << 14];
  int length;
  PMPI_Get_library_version(version, &length);
#ifdef OPEN_MPI
  bool fits = !strstr(version, "MPICH") && !strstr(version, "Intel") && !strstr(version, "MVAPICH");
#else
  bool fits = !strstr(version, "Open MPI");
#endif
  if (fits) return;
  fprintf(stderr, "pathtune: the recorder was compiled for another MPI than the program's, %.*s; name that one's compiler with --mpicc\n",
          (int)strcspn(version, ",\n"), version);
  _exit(1);
}

/* clock_identity is the same for processes of one boot of one kernel, unless a time namespace parts them. */
static uint64_t clock_identity(void) {
  char text[256] = "";
  int file = open("/proc/sys/kernel/random/boot_id", O_RDONLY | O_CLOEXEC);
  if (file < 0 || read(file, text, 64) <= 0) gethostname(text, 127);
  if (file >= 0) close(file);
  if (readlink("/proc/self/ns/time", text + 128, 127) < 0) text[128] = 0;
  uint64_t hash = 0xcbf29ce484222325; /* FNV-1a */
  for (size_t i = 0; i < sizeof text; i++) hash = (hash ^ (unsigned char)text[i]) * 0x100000001b3;
  return hash;
}

/* align asks rank 0 for its time, and believes the answer that took least. */
static void align(int which) {
  int rank, size;
  if (leaders == MPI_COMM_NULL) return;
  PMPI_Comm_rank(leaders, &rank);
  PMPI_Comm_size(leaders, &size);
  uint64_t theirs, shortest = UINT64_MAX;
  for (int i = 0; rank == 0 && i < ROUND_TRIPS * (size - 1); i++) {
    PMPI_Recv(NULL, 0, MPI_BYTE, 1 + i / ROUND_TRIPS, 0, leaders, MPI_STATUS_IGNORE);
    theirs = now();
    PMPI_Send(&theirs, 1, MPI_UINT64_T, 1 + i / ROUND_TRIPS, 0, leaders);
  }
  for (int i = 0; rank > 0 && i < ROUND_TRIPS; i++) {
    uint64_t asked = now();
    PMPI_Sendrecv(NULL, 0, MPI_BYTE, 0, 0, &theirs, 1, MPI_UINT64_T, 0, 0, leaders, MPI_STATUS_IGNORE);
    uint64_t trip = now() - asked, middle = asked + trip / 2;
    if (trip < shortest && process) {
      shortest = trip;
      process->alignments[which].offset = (int64_t)(theirs - middle);
      process->alignments[which].time = middle;
    }
  }
}

static void join_world(void) {
  int rank, size, first = 0;
  PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
  PMPI_Comm_size(MPI_COMM_WORLD, &size);
  uint64_t own[2] = {clock_identity(), now()}, (*all)[2] = malloc((size_t)size * sizeof own);
  if (!all) PMPI_Abort(MPI_COMM_WORLD, 1);
  PMPI_Allgather(own, 2, MPI_UINT64_T, all, 2, MPI_UINT64_T, MPI_COMM_WORLD);
  while (all[first][0] != own[0]) first++;
  if (process && self.header) {
    process->job = all[0][1];
    process->rank = (uint64_t)rank;
    process->world = self.header->world = HANDLE(MPI_COMM_WORLD);
    process->clock = own[0];
    process->is_sampled = wants_samples && self.depth == 0;
    process->ranks = (uint64_t)size;
    note_communicator(MPI_COMM_SELF, MPI_COMM_NULL);
    note_libraries();
    if (process->is_sampled) start_sampling();
  }
  free(all);
  is_in_world = true;
  PMPI_Comm_split(MPI_COMM_WORLD, first == rank ? 0 : MPI_UNDEFINED, rank, &leaders);
  align(0);
  PMPI_Barrier(MPI_COMM_WORLD);
}

/* A process that cannot be recorded must still take part, or the others would wait for it. */
#define AROUND(name, parameters, arguments, before, after) \
  MPI_CALL(name);                                          \
  int MPI_##name parameters {                              \
    if (self.is_in_world_call) return REAL(MPI_##name) arguments; \
    bool is_noted = ENTER(MPI_##name);                     \
    self.is_inside = self.is_in_world_call = true;         \
    before;                                                \
    int result = REAL(MPI_##name) arguments;               \
    after;                                                 \
    self.is_in_world_call = false;                         \
    is_noted ? leave() : step_outside();                   \
    return result;                                         \
  }

AROUND(Init, (int *argc, char ***argv), (argc, argv), check_library(), if (result == MPI_SUCCESS) join_world())
AROUND(Init_thread, (int *argc, char ***argv, int required, int *provided), (argc, argv, required, provided), check_library(),
       if (result == MPI_SUCCESS) join_world())
AROUND(Finalize, (void), (), is_in_world = false; align(1); if (leaders != MPI_COMM_NULL) PMPI_Comm_free(&leaders), )
