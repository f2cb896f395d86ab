/* A library that is preloaded into an MPI program and notes what it does. It keeps no state about MPI's objects:
 * handles and addresses go to the spool as they are, and are made sense of afterwards. */
#ifndef PATHTUNE_RECORDER_H
#define PATHTUNE_RECORDER_H

#define _GNU_SOURCE
#include <mpi.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <time.h>

#pragma GCC visibility push(hidden)

/* A record is words: its kind with the number of values above it, its time, and the values. spool.go has the same numbers. */
enum kind {
  ENTER_CALL = 1,     /* call, return addresses */
  LEAVE_CALL = 2,
  ENTER_FUNCTION = 3, /* address */
  LEAVE_FUNCTION = 4, /* address */
  SAMPLE = 5,         /* address, return addresses */
  BLOCKED = 6,        /* for how long, since the record before */
  FLUSH = 7,          /* until when */
  EXIT = 8,
  SEND = 9,           /* communicator, peer, tag, bytes, and a request if it does not block */
  RECEIVE = 10,       /* communicator, peer, tag, bytes */
  POST = 11,          /* communicator, request */
  PERSIST = 12,       /* no values: the SEND or POST that follows waits for each START */
  START = 13,         /* request */
  COMPLETE = 14,      /* request, peer, tag, bytes, whether it was cancelled */
  CANCEL = 15,        /* request */
  FREE = 16,          /* request */
  MATCH = 17,         /* communicator, message */
  CLAIM = 18,         /* message, whose communicator is that of the RECEIVE or POST that follows */
  COLLECTIVE = 19,    /* communicator, operation, root, bytes sent, bytes received, and a request if it does not block */
  COMMUNICATOR = 20,  /* communicator, parent, the size of its own group, the world ranks in that and in any remote one */
  DUPLICATE = 21,     /* communicator, parent */
  DISCARD = 22,       /* communicator */
  FORK = 23,          /* threads asked for */
  JOIN = 24,
  TEAM_BEGIN = 25,    /* team */
  TEAM_END = 26,      /* team */
  CREATE = 27,        /* serial number, pthread_t */
  BEGIN = 28,         /* serial number */
  WAIT = 29,          /* pthread_t */
  ACQUIRE = 30,       /* lock, whether it is OpenMP's */
  RELEASE = 31,       /* the same */
  RAISE = 32,         /* semaphore, its value before */
  LOWER = 33,         /* the same */
};

/* header begins each thread's file. From `job` on, only that of a process's first thread is filled in,
 * and `world` also for the thread that called MPI_Init. */
struct header {
  uint64_t magic, capacity;
  uint64_t written, flushed; /* words in all, and of those, how many are in the file behind the buffer */
  uint64_t fault;            /* the errno that ended the recording */
  uint64_t job, rank, ranks, world, began, is_sampled;
  uint64_t clock; /* the same for processes that read the same one */
  struct {
    uint64_t time;
    int64_t offset;
  } alignments[2];
};

struct thread {
  volatile struct header *header; /* NULL unless it is recorded */
  uint64_t *buffer, written, flush_began, flush_ended;
  unsigned number;
  volatile bool is_inside; /* the recorder or MPI, where nothing is noted */
  bool was_opened, is_sampled, has_timer, is_in_world_call;
  timer_t timer;
  int signal;
  volatile unsigned depth;             /* of instrumented functions */
  uint64_t accounted, cpu_time, waits; /* as of the last look at the CPU clock */
  unsigned teams;                      /* that it is in */
  const void *failed_poll;             /* where the latest record's call came from, if it was one */
  uint64_t polls_began, poll_ended, poll_written;
  void *scratch;
  size_t scratch_size;
};

extern __thread struct thread self __attribute__((tls_model("initial-exec")));
extern volatile struct header *process;
extern bool is_in_world, wants_hooks, wants_samples, wants_call_paths;

/* spool.c */
uint64_t now(void);
bool step_inside(void);
void step_outside(void);
void begin_record(enum kind kind, uint64_t time, size_t values);
void put(uint64_t word);
void end_record(void);
void note(enum kind kind, uint64_t time, size_t count, const uint64_t *values);
uint64_t *latest_word(void);
int open_names(void);
#define NOTE(kind, ...) note(kind, now(), sizeof((uint64_t[]){__VA_ARGS__}) / 8, (uint64_t[]){__VA_ARGS__})
#define HANDLE(handle) ((uint64_t)(uintptr_t)(handle))

/* code.c */
void note_place(enum kind kind, uint64_t time, const uint64_t *first, const void *address);
void note_blocking(uint64_t time, bool was_in_program);
void note_libraries(void);
void account(uint64_t time, bool was_in_program);
void start_sampling(void);
void stop_sampling(void);

/* calls.c */
struct call {
  const char *name;
  void *real;
};
void note_call_names(int file);
void *real_of(struct call *call);
bool enter(struct call *call, const void *from);
bool enter_briefly(struct call *call, const void *from);
void leave(void);
void leave_scope(const bool *is_entered);
void leave_from_outside(const bool *is_entered);

struct poll {
  struct call *call;
  const void *from;
  uint64_t began;
  bool is_recorded, is_entered, has_succeeded;
};
struct poll begin_poll(struct call *call, const void *from);
void succeed(struct poll *poll);
void end_poll(struct poll *poll);

/* The cleaning up also runs if an error handler throws. */
#define UNTIL_RETURN(function) __attribute__((cleanup(function)))

/* requests.c, communicators.c */
uint64_t bytes_of(MPI_Count count, MPI_Datatype type);
uint64_t bytes_in(const MPI_Status *status);
void note_communicator(MPI_Comm comm, MPI_Comm parent);

#pragma GCC visibility pop

/* A call is caught under its profiling name too, since Fortran's bindings go straight to that. */
#define CALL(name) static struct call call_##name __attribute__((section("pathtune_calls"), used, aligned(sizeof(struct call)))) = {#name, NULL}
#define MPI_CALL(name) \
  CALL(MPI_##name);    \
  extern __typeof__(MPI_##name) PMPI_##name __attribute__((alias("MPI_" #name)))
#define REAL(name) ((__typeof__(&name))real_of(&call_##name))
#define ENTER(name) enter(&call_##name, __builtin_return_address(0))

/* WRAP defines a call whose notes follow its success. WRAP_WITH first runs a statement, which may change the arguments. */
#define WRAP(name, parameters, arguments, ...) WRAP_WITH(name, parameters, arguments, , __VA_ARGS__)
#define WRAP_WITH(name, parameters, arguments, before, ...) \
  MPI_CALL(name);                                           \
  int MPI_##name parameters {                               \
    UNTIL_RETURN(leave_scope) bool is_entered = ENTER(MPI_##name); \
    if (!is_entered) return REAL(MPI_##name) arguments;     \
    before;                                                 \
    int result = REAL(MPI_##name) arguments;                \
    if (result == MPI_SUCCESS) {                            \
      __VA_ARGS__;                                          \
    }                                                       \
    return result;                                          \
  }
/* WAITING defines a call that is not MPI's. What it does is outside the recorder, since it may run the program's code. */
#define WAITING(type, name, parameters, arguments, condition)                           \
  CALL(name);                                                                           \
  type name parameters {                                                                \
    UNTIL_RETURN(leave_from_outside) bool is_entered = (condition) && ENTER(name);      \
    if (is_entered) step_outside();                                                     \
    return REAL(name) arguments;                                                        \
  }
#define KEEP_STATUS \
  MPI_Status own;   \
  if (status == MPI_STATUS_IGNORE) status = &own
#define SPREAD(...) __VA_ARGS__

/* OTF2's numbers */
enum operation {
  BARRIER, BCAST, GATHER, GATHERV, SCATTER, SCATTERV, ALLGATHER, ALLGATHERV, ALLTOALL, ALLTOALLV, ALLTOALLW,
  ALLREDUCE, REDUCE, REDUCE_SCATTER, SCAN, EXSCAN, REDUCE_SCATTER_BLOCK, CREATE_HANDLE,
};
#define NO_ROOT 0xFFFFFFFFu
#define ROOT_IS_CALLER 0xFFFFFFFEu
#define ROOT_IN_THIS_GROUP 0xFFFFFFFDu

#endif
