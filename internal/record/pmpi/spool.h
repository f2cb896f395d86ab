/* The layout of the spool, version 2. The package spool has the same numbers, and docs/formats.md lists the files. */
#ifndef PATHTUNE_SPOOL_H
#define PATHTUNE_SPOOL_H

#include <stdint.h>

#define SPOOL_MAGIC 0x326c6f6f70737470 /* "ptspool2" */

/* A record is words: its kind with the number of values above it, its time, and the values. */
enum kind {
  ENTER_CALL = 1,     /* call, place */
  LEAVE_CALL = 2,
  ENTER_FUNCTION = 3, /* address */
  LEAVE_FUNCTION = 4, /* address */
  SAMPLE = 5,         /* place */
  BLOCKED = 6,        /* for how long, since the record before */
  FLUSH = 7,          /* until when */
  EXIT = 8,           /* whether the whole process ends */
  SEND = 9,           /* communicator, peer, tag, bytes, and a request if it does not block */
  RECEIVE = 10,       /* communicator, peer, tag, bytes, enum freedom */
  POST = 11,          /* communicator, request, enum freedom */
  PERSIST = 12,       /* no values: the SEND or POST that follows waits for each START */
  START = 13,         /* request, and the handle that it has afterwards */
  COMPLETE = 14,      /* request, peer, tag, bytes, whether it was cancelled */
  CANCEL = 15,        /* request */
  FREE = 16,          /* request */
  MATCH = 17,         /* communicator, message */
  CLAIM = 18,         /* message, whose communicator is that of the RECEIVE or POST that follows */
  COLLECTIVE = 19,    /* communicator, operation, root, bytes sent, bytes received, and a request if it does not block */
  COMMUNICATOR = 20,  /* communicator, parent, the size of its own group, the world ranks in that and in any remote one */
  DUPLICATE = 21,     /* communicator, parent */
  DISCARD = 22,       /* communicator */
  FORK = 23,          /* threads asked for, team, an address in the team's function or 0, place */
  JOIN = 24,
  TEAM_BEGIN = 25,    /* team, the thread's number in it */
  /* 26 was the end of one member, in version 1. */
  CREATE = 27,        /* serial number, pthread_t */
  BEGIN = 28,         /* serial number, the thread's function */
  WAIT = 29,          /* pthread_t */
  ACQUIRE = 30,       /* lock, enum lock_kind, and perhaps the like calls merged into it, and the short waits' time */
  RELEASE = 31,       /* lock, enum lock_kind */
  RAISE = 32,         /* semaphore, its value before, and then as in ACQUIRE */
  LOWER = 33,         /* the same */
  QUIET_CALLS = 34,   /* their total length, the end of the last, how many more went untimed, call, place */
  TEAM_DONE = 35,     /* team: the master has seen all members reach the end */
  /* 36 and 37 enclosed a task that ran within a wait, in earlier releases. */
  SPAWN = 38,         /* the child's process id, or 0 if that is not known */
  REAP = 39,          /* the same, and its status as waitpid gives it */
  USAGE = 40,         /* struct usage */
  PATH = 41,          /* number, return addresses and marks: the callers that places refer to by that number from now on */
  FAULT_SAMPLE = 42,  /* place, for which the kernel was serving a page fault */
  ASK = 43,           /* enum deal, where in the loop or which section, how many chunks or 0 for nothing, place */
  SIGNAL = 58,        /* condition, 0, the like calls merged into it */
  AWAITED = 59,       /* condition, whether the wait for it timed out */
  BRIEF_CALL = 60,    /* the first three values of the only record in a call of no length, that record's kind, call, place */
  FOUND = 64,         /* enum freedom: a probe or a test has succeeded */
  WOKEN = 80,         /* futex */
  WAKE = 81,          /* futex, on which some thread has waited */

  TASK_MADE = 48,     /* name, enum task_traits, the task's function or 0, place */
  TASK_DEPEND = 49,   /* addresses, each above an enum access: those of the TASK_MADE or TASK_AWAIT before it */
  TASK_RUN = 50,      /* name or 0, perhaps with AFTER_RUNTIME */
  TASK_COMPLETE = 51, /* nothing, or how many descendants count as its own code */
  TASK_SUSPEND = 52,
  TASK_SCOPE = 53,    /* enum task_scope */
  TASK_AWAIT = 54,    /* enum task_scope, call, place: an ENTER_CALL that waits for tasks */
  TASK_DETACH = 55,   /* event: the task that is running completes only once that is fulfilled */
  TASK_FULFILL = 56,  /* event, call, place: a call of no length */
  /* One-sided MPI. A target is a rank of the window, or 0xFFFFFFFF for all. */
  WINDOW = 68,            /* window, communicator */
  WINDOW_COLLECTIVE = 69, /* window, operation */
  EPOCH_BEGIN = 70,       /* window, whether it is a post and not a start, the world ranks in its group */
  EPOCH_END = 71,         /* window, the same */
  WINDOW_LOCK = 72,       /* window, target, whether it is exclusive, like ones unnoted before it */
  WINDOW_UNLOCK = 73,     /* window, target */
  WINDOW_FLUSH = 74,      /* window, target */
  WINDOW_ACCESS = 75,     /* window, target, enum access_kind, displacement, bytes, like ones unnoted before it, and any request */
  NEIGHBOURS = 76,        /* communicator, request or 0, number of sources, then rank and bytes of each source and destination */
};

/* A place is an address, and then its callers: nothing, or return addresses, or a KNOWN_PATH.
 * A mark is a word whose top byte is one of these. Each path ends in FROM_ROOT, FROM_START or CUT. */
enum mark {
  KNOWN_PATH = 0xf0, /* with its number */
  GAP = 0xf1,        /* Frames are left out here. */
  FROM_ROOT = 0xf2,  /* with the address of main, or with 0 in a thread that began with a function of its own */
  FROM_START = 0xf3, /* The path has all frames, with those of libc's start-up. */
  CUT = 0xf4,        /* like FROM_ROOT, but the frames next to the root are not known */
  GUESS = 0xf5,      /* with a function's address. The outer frames hold only if the one before the mark is in that function. */
};
#define MARK(mark) ((uint64_t)(mark) << 56)
#define PATH_BITS 10 /* of a path's number */

enum deal {
  DYNAMIC_CHUNK,
  GUIDED_CHUNK,
  SECTION,
  SINGLE,
  UNENDED_SINGLE, /* No ask follows it. */
  TAKEN_BACK,     /* The chunk has joined the block before it. */
};

/* freedom is a set of bits, which say how a call could choose its message. They are those of otf2.Freedom. */
enum freedom {
  FROM_ANY_SOURCE = 1,
  WITH_ANY_TAG = 2,
  AFTER_OTHER_POLL = 4,
};

enum lock_kind {
  POSIX_LOCK,
  OPENMP_LOCK,
  /* OMPT reports a release only afterwards, when the next holder may have the lock already. */
  OMPT_LOCK,
  READ_LOCK, /* only where it is acquired */
};

/* The traits of a task have its priority and its call above these bits. */
enum task_traits {
  MANY_TASKS = 1,   /* It stands for all tasks of a loop. */
  SHARED_QUEUE = 2, /* The team has one queue, as in GCC's runtime, and not one for each thread. */
  FITS_TEAM = 4,    /* It is of a loop that the runtime has cut by the size of the team. */
};
#define TASK_PRIORITY_SHIFT 8
#define TASK_CALL_SHIFT 40
#define AFTER_RUNTIME ((uint64_t)1 << 63) /* The thread has been in the runtime since its record before. */

/* access is what a task does to an address. Writing to address 0 is writing to all. */
enum access { READS, WRITES, WRITES_IN_ANY_ORDER, WRITES_TOGETHER };
#define ACCESS_BITS 2

enum task_scope { GROUP_BEGINS, INCLUDED_BEGINS, INCLUDED_ENDS, AWAITS_CHILDREN, AWAITS_GROUP, AWAITS_DEPENDENCES };

enum access_kind {
  ACCESS_PUT,
  ACCESS_GET,
  ACCESS_ACCUMULATE,
  /* These are atomic, and return what was there. */
  ACCESS_FETCH,
  ACCESS_ADD,
  ACCESS_SWAP,
  ACCESS_COMPARE,
  ACCESS_UPDATE, /* by any other operation */
};

/* usage is explained at accounting.Time. */
struct usage {
  uint64_t wall, cpu, code, queued, blocked;
};

/* header begins each thread's file. A file serves one thread after another, and an EXIT ends the life of each. */
struct header {
  uint64_t magic;
  uint64_t capacity; /* of the buffer, in words */
  uint64_t written;  /* words in all */
  uint64_t flushed;  /* of those, how many are in the file behind the buffer */
  uint64_t fault;    /* the errno that ended the recording */

  /* These are filled in only for a process's first thread, but `world` also for the one that called MPI_Init. */
  uint64_t job; /* the same for the ranks of one launch, or 0 */
  uint64_t rank, ranks;
  uint64_t world; /* the handle of MPI_COMM_WORLD */
  uint64_t began;
  uint64_t is_sampled;
  uint64_t clock; /* the same for processes that read the same one */
  struct {
    uint64_t time;
    int64_t offset;
  } alignments[2];
  uint64_t id, parent_id;
  uint64_t has_ended;
  int64_t time_of_day; /* less the time on that clock */
  uint64_t cpu_before; /* the recorder began */
  uint64_t cpu_since;  /* of all threads */
  uint64_t dropped_threads, unsampled_time, unnamed_tasks;

  uint64_t is_collected; /* its samples are in a file of their own */
  uint64_t world_life; /* how many lives in this file came before that which called MPI_Init */
  struct usage usage;  /* since the latest USAGE record */
};

#endif
