/* Passes its parent's messages to those of the other processes of an MPI job.
 *
 * It first writes its rank and the job's size. Then it reads requests, and answers each. A request is a letter and a list,
 * and an answer is a list. A list is a count, that many lengths, and the messages end to end. All numbers are of type int.
 *
 *   B  one message: answers with that of rank 0
 *   G  one message: answers with all at rank 0, and with none elsewhere
 *   X  one message for each rank: answers with one from each
 *   Q  no list: ends
 */
#include <limits.h>
#include <mpi.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

struct list {
  int count;
  int *lengths;
  int *starts;
  char *bytes;
};

static int rank, size;
static FILE *answers;

static void give_up(const char *reason) {
  fprintf(stderr, "pathtune: process %d %s, so all end\n", rank, reason);
  MPI_Abort(MPI_COMM_WORLD, 1);
  exit(1);
}

static void lose_parent(void) { give_up("has been stopped, or has run out of memory"); }

static void *allocate(size_t bytes) {
  void *memory = calloc(bytes + 1, 1);
  if (!memory) give_up("has no memory left");
  return memory;
}

static void read_exactly(void *place, size_t bytes) {
  if (fread(place, 1, bytes, stdin) != bytes) lose_parent();
}

/* Leaves the lengths at 0. The last of the starts is the end. */
static struct list new_list(int count) {
  return (struct list){count, allocate(count * sizeof(int)), allocate((count + 1) * sizeof(int)), NULL};
}

static void make_room(struct list *list) {
  for (int i = 0; i < list->count; i++) {
    if (list->lengths[i] > INT_MAX - list->starts[i]) give_up("has over 2 GB to pass on");
    list->starts[i + 1] = list->starts[i] + list->lengths[i];
  }
  list->bytes = allocate(list->starts[list->count]);
}

static void free_list(struct list list) {
  free(list.lengths);
  free(list.starts);
  free(list.bytes);
}

static struct list read_list(void) {
  int count;
  read_exactly(&count, sizeof count);
  struct list list = new_list(count);
  read_exactly(list.lengths, count * sizeof(int));
  make_room(&list);
  read_exactly(list.bytes, list.starts[count]);
  return list;
}

static void write_list(struct list list) {
  fwrite(&list.count, sizeof(int), 1, answers);
  fwrite(list.lengths, sizeof(int), list.count, answers);
  fwrite(list.bytes, 1, list.starts[list.count], answers);
  if (fflush(answers) != 0) lose_parent();
}

/* MPI's own waiting spins, which would take a core from the processes that still work. This sleeps, the longer the later. */
static void await(MPI_Request *request) {
  const long longest_nap = 2000000; /* nanoseconds */
  struct timespec nap = {0, 10000};
  struct pollfd parent = {STDIN_FILENO, 0, 0};
  for (;;) {
    int is_done;
    for (int tries = 0; tries < 16; tries++) { /* A test may move only one message on. */
      MPI_Test(request, &is_done, MPI_STATUS_IGNORE);
      if (is_done) return;
    }
    if (poll(&parent, 1, 0) > 0) lose_parent();
    nanosleep(&nap, NULL);
    if (nap.tv_nsec < longest_nap) nap.tv_nsec += nap.tv_nsec / 8;
  }
}

static struct list broadcast(struct list own) {
  MPI_Request request;
  struct list result = new_list(1);
  result.lengths[0] = own.lengths[0];
  MPI_Ibcast(result.lengths, 1, MPI_INT, 0, MPI_COMM_WORLD, &request);
  await(&request);
  make_room(&result);
  for (int i = 0; rank == 0 && i < own.lengths[0]; i++) result.bytes[i] = own.bytes[i];
  MPI_Ibcast(result.bytes, result.lengths[0], MPI_BYTE, 0, MPI_COMM_WORLD, &request);
  await(&request);
  return result;
}

static struct list gather(struct list own) {
  MPI_Request request;
  struct list result = new_list(rank == 0 ? size : 0);
  MPI_Igather(own.lengths, 1, MPI_INT, result.lengths, 1, MPI_INT, 0, MPI_COMM_WORLD, &request);
  await(&request);
  make_room(&result);
  MPI_Igatherv(own.bytes, own.lengths[0], MPI_BYTE, result.bytes, result.lengths, result.starts, MPI_BYTE, 0, MPI_COMM_WORLD, &request);
  await(&request);
  return result;
}

static struct list exchange(struct list own) {
  MPI_Request request;
  struct list result = new_list(size);
  MPI_Ialltoall(own.lengths, 1, MPI_INT, result.lengths, 1, MPI_INT, MPI_COMM_WORLD, &request);
  await(&request);
  make_room(&result);
  MPI_Ialltoallv(own.bytes, own.lengths, own.starts, MPI_BYTE, result.bytes, result.lengths, result.starts, MPI_BYTE, MPI_COMM_WORLD,
                 &request);
  await(&request);
  return result;
}

int main(int argc, char **argv) {
  /* Ctrl-C is for the parent, which ends its search. Whatever MPI prints must not pass for an answer. */
  signal(SIGINT, SIG_IGN);
  signal(SIGPIPE, SIG_IGN);
  answers = fdopen(dup(STDOUT_FILENO), "w");
  dup2(STDERR_FILENO, STDOUT_FILENO);

  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  fwrite((int[]){rank, size}, sizeof(int), 2, answers);
  fflush(answers);

  for (;;) {
    char letter;
    read_exactly(&letter, 1);
    if (letter == 'Q') return MPI_Finalize();

    struct list own = read_list();
    struct list result = letter == 'B' ? broadcast(own) : letter == 'G' ? gather(own) : exchange(own);
    write_list(result);
    free_list(own);
    free_list(result);
  }
}
