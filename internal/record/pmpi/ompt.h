/* The numbers and types of OpenMP's interface for tools. They are written out here, since the compiler of the recorder need
 * not have omp-tools.h. */
#ifndef PATHTUNE_OMPT_H
#define PATHTUNE_OMPT_H

#include "recorder.h"

enum event {
  PARALLEL_BEGIN = 3,
  PARALLEL_END = 4,
  TASK_CREATE = 5,
  TASK_SCHEDULE = 6,
  IMPLICIT_TASK = 7,
  SYNC_REGION_WAIT = 16,
  MUTEX_RELEASED = 17,
  DEPENDENCES = 18,
  SYNC_REGION = 23,
  MUTEX_ACQUIRE = 26,
  MUTEX_ACQUIRED = 27,
};
enum { SCOPE_BEGIN = 1 };

typedef int callback_setter(enum event event, void *callback);

/* The runtime keeps a word for the tool with each region and task. A region's is its team's name. That of a thread's part
 * of a team has this flag. */
enum { IS_MEMBER = 1 };

/* The runtime gives only return addresses, so a region or task is known by the function that has it. */
static inline const void *within_call(const void *from) { return from ? (const char *)from - 1 : NULL; }

/* ompt_tasks.c */
void watch_tasks(callback_setter *set_callback) __attribute__((visibility("hidden")));

#endif
