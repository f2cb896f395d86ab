/* Decides for each call of MPI whether it is recorded or only handed on.
 *
 * A call always goes where it would have gone without the recorder. It is recorded only if that is the MPI library itself.
 * So another tool, or a library's own wrapper, runs as before, and what it asks of MPI is recorded in turn. A serial
 * program's stubs are left alone. */
#include "mpi_entry.h"

#include <string.h>

#define WORDS word, word, word, word, word, word, word, word, word, word, word, word, word, word
#define ALL(a) a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9], a[10], a[11], a[12], a[13]

static word hand_on(void *function, const word *arguments) { return ((word(*)(WORDS))function)(ALL(arguments)); }

static bool is_recorded(struct definition next) { return is_in_world && next.object == mpi_library && !self.is_inside; }

/* Some programs use MPI only if they find its functions. They find the recorder's, and are told that MPI is not running. */
static word answer_without_mpi(const struct mpi_function *function, const word *arguments) {
  enum { SUCCESS, FAILURE };
  if (strcmp(function->plain.name, "MPI_Initialized") != 0 && strcmp(function->plain.name, "MPI_Finalized") != 0) return FAILURE;
  *(int *)arguments[0] = false;
  return SUCCESS;
}

INLINE word call_quietly(const struct invocation *invocation, const word *arguments) {
  QUIET_CALL(invocation);
  return hand_on(invocation->real, arguments);
}

word call_mpi(struct mpi_function *function, struct call *name, const word *arguments, const void *from) {
  struct invocation invocation = {&function->plain, name, untimed_target(name, from), from, true};
  if (invocation.real && !function->wrapper) return call_quietly(&invocation, arguments);
  struct definition next = next_definition(name, from);
  if (!next.address) return answer_without_mpi(function, arguments);
  if (!(function->style == STARTS_MPI ? choose_library(next.object) : is_recorded(next))) return hand_on(next.address, arguments);
  invocation.real = next.address;
  invocation.is_untimed = false;
  if (function->wrapper) return ((word(*)(const struct invocation *, WORDS))function->wrapper)(&invocation, ALL(arguments));
  if (function->style == QUIET) return call_quietly(&invocation, arguments);
  UNTIL_RETURN(leave_scope) bool is_entered __attribute__((unused)) = enter(&function->plain, from);
  return hand_on(next.address, arguments);
}

/* call_mpi_clock is for the functions that return a double. */
double call_mpi_clock(struct mpi_function *function, struct call *name, const void *from) {
  struct definition next = next_definition(name, from);
  double (*real)(void) = next.address;
  if (!real) return 0;
  if (!is_recorded(next)) return real();
  const struct invocation invocation = {&function->plain, name, real, from, untimed_target(name, from) != NULL};
  QUIET_CALL(&invocation);
  return real();
}
