// Things that a recorder must live with: an error handler that throws, libraries that take each other's place, a signal that
// is taken over, and work between quick polls.
#include <csignal>
#include <cstdio>
#include <ctime>
#include <dlfcn.h>
#include <mpi.h>

static volatile int signals;

static void complain(MPI_Comm *, int *, ...) { throw 1; }

static int call(const char *path, const char *name, bool closes) {
  void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
  int result = reinterpret_cast<int (*)()>(dlsym(library, name))();
  if (closes) dlclose(library);
  return result;
}

__attribute__((noinline)) void between_polls() {
  for (volatile int i = 0; i < 300; i = i + 1) continue;
}

int main(int argc, char **argv) {
  int value = 0;
  MPI_Errhandler handler;
  MPI_Init(&argc, &argv);
  call(argv[1], "in_library", true);
  call(argv[2], "in_second", true);
  signal(SIGURG, [](int) { signals = signals + 1; });
  MPI_Comm_create_errhandler(complain, &handler);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler);
  try {
    MPI_Send(&value, 1, MPI_INT, 99, 0, MPI_COMM_WORLD);
  } catch (int) {
    printf("caught ");
  }
  signals = 0;
  for (clock_t end = clock() + CLOCKS_PER_SEC / 4; clock() < end;) {
    for (int i = 0; i < 1000; i++) between_polls(), MPI_Iprobe(0, 0, MPI_COMM_WORLD, &value, MPI_STATUS_IGNORE);
  }
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Sendrecv_replace(&value, 1, MPI_INT, 0, 0, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  printf("%d %d\n", call(argv[3], "count_threads", false), signals);
  return MPI_Finalize();
}
