/* The entry points of MPI's functions. pathtune lists them from the installed mpi.h, in a file that it writes for the compiler.
 *
 * They take plain words and do not include mpi.h. So a program of another MPI, whose handles have other sizes, gets its
 * arguments handed on whole. */
#ifndef PATHTUNE_MPI_ENTRY_H
#define PATHTUNE_MPI_ENTRY_H

#include "bursts.h"

#pragma GCC visibility push(hidden)

/* style is how a function is timed if the recorder has no wrapper with more to note. */
enum style {
  QUIET,      /* Calls in quick succession share a record. */
  ONE_BY_ONE, /* Other ranks take part, so the k-th call of one must be told from the next. */
  STARTS_MPI,
};

struct mpi_function {
  struct call plain, profiled;
  enum style style;
  void (*wrapper)(void); /* takes an invocation and then the function's own arguments; or NULL */
};

#define MOST_ARGUMENTS 14

word call_mpi(struct mpi_function *function, struct call *name, const word *arguments, const void *from);
double call_mpi_clock(struct mpi_function *function, struct call *name, const void *from);

/* mpi_world.c */
extern const struct link_map *mpi_library;
bool choose_library(const struct link_map *object);

#pragma GCC visibility pop

/* A call is caught under its profiling name too. Fortran's bindings go straight to that, and so do other tools. */
#define FUNCTION(name, style)                                               \
  NAME_OF_CALL(name_##name, "P" #name);                                     \
  __attribute__((weak, visibility("hidden"))) void wrapper_of_##name(void); \
  static struct mpi_function function_##name = {{name_##name + 1, NULL}, {name_##name, NULL}, style, wrapper_of_##name};

/* The words beyond the function's own are left as they are, since clearing them takes longer than many a call. */
#define CALL_MPI(name, which, arguments)    \
  word own[] = {SPREAD arguments};          \
  word words[MOST_ARGUMENTS];               \
  __builtin_memcpy(words, own, sizeof own); \
  return call_mpi(&function_##name, &function_##name.which, words, CALLER)

#define ENTRY(symbol, name, which, parameters, arguments) \
  word symbol parameters { CALL_MPI(name, which, arguments); }

/* A poll has a wrapper, which an untimed call reaches by the shortest way. */
#define POLL_ENTRY(symbol, name, which, parameters, arguments)                                                            \
  word symbol parameters {                                                                                                \
    const struct call *called = &function_##name.which;                                                                   \
    void *real = untimed_target(called, CALLER);                                                                          \
    word (*wrapper)(const struct invocation *, SPREAD parameters) = (void *)function_##name.wrapper;                      \
    if (real) return wrapper(&(struct invocation){&function_##name.plain, called, real, CALLER, true}, SPREAD arguments); \
    CALL_MPI(name, which, arguments);                                                                                     \
  }

#define CLOCK_ENTRY(symbol, name, which) \
  double symbol(void) { return call_mpi_clock(&function_##name, &function_##name.which, CALLER); }

#endif
