/* What the wrappers of OpenMP's runtimes need to note tasks. See tasks.c. */
#ifndef PATHTUNE_TASKS_H
#define PATHTUNE_TASKS_H

#include "recorder.h"

#pragma GCC visibility push(hidden)

/* How a task runs, as bits. */
enum {
  INCLUDED = 1, /* It is part of its parent's code, as under "if (0)". */
  FINAL = 2,    /* So are all its descendants. */
  UNTIED = 4,   /* It may stop, and go on in another thread. */
};

bool notes_tasks(void);
uint64_t create_task(const struct call *call, const void *function, uint64_t traits, const void *from);
void stay_in_runtime(bool may_wait);
void return_from_runtime(const bool *has_stayed);

void begin_dependences(size_t count);
void put_dependence(const void *address, enum access access);

void begin_task(uint64_t name, unsigned manner);
void end_task(bool is_complete);
bool is_running(uint64_t name);
void return_to_task(uint64_t name);

void detach_task(uint64_t event);
void fulfill_event(uint64_t event, const void *from);

void begin_task_group(void);
bool begin_task_wait(const struct call *call, enum task_scope awaited, const void *from);

#pragma GCC visibility pop

#endif
