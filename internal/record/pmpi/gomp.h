/* What the wrappers of GCC's OpenMP runtime share. */
#ifndef PATHTUNE_GOMP_H
#define PATHTUNE_GOMP_H

#include "recorder.h"

/* A library that was opened privately, as Python's are, may have a runtime of its own. A team stays with one. */
#define RUNTIME(name) REAL_FOR(name, self.runtime ? self.runtime : CALLER)

#define TEAM_WAIT(type, name, parameters, arguments)                                                        \
  CALL(name);                                                                                               \
  type name parameters {                                                                                    \
    UNTIL_RETURN(end_team_wait) bool waits __attribute__((unused)) = begin_team_wait(&call_##name, CALLER); \
    return RUNTIME(name) arguments;                                                                         \
  }

#endif
