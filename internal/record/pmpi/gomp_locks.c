/* The critical and ordered sections of GCC's OpenMP runtime, and the locks of any. */
#include "gomp.h"
#include "team_locks.h"

/* These have no address. The atomic section is where a reduction of an array or of several variables is added up. */
enum { CRITICAL_SECTION = 1, ORDERED_SECTION, ATOMIC_SECTION };

#define THIS_CALL(name, lock) \
  (&(struct team_lock_call){&call_##name, CALLER, self.runtime ? self.runtime : CALLER, (const void *)(lock), {(word)(lock)}})

#define CRITICAL(start, end, parameter, lock)                       \
  CALL(start);                                                      \
  void start(parameter) { enter_critical(THIS_CALL(start, lock)); } \
  CALL(end);                                                        \
  void end(parameter) { leave_critical(THIS_CALL(end, lock)); }

CRITICAL(GOMP_critical_start, GOMP_critical_end, void, CRITICAL_SECTION)
CRITICAL(GOMP_critical_name_start, GOMP_critical_name_end, void **name, name)
CRITICAL(GOMP_atomic_start, GOMP_atomic_end, void, ATOMIC_SECTION)

#define LOCK(set, test, unset)                                           \
  CALL(test);                                                            \
  int test(void *lock) { return test_lock(THIS_CALL(test, lock)); }      \
  CALL(set);                                                             \
  void set(void *lock) { set_lock(THIS_CALL(set, lock), &call_##test); } \
  CALL(unset);                                                           \
  void unset(void *lock) { unset_lock(THIS_CALL(unset, lock)); }

LOCK(omp_set_lock, omp_test_lock, omp_unset_lock)
LOCK(omp_set_lock_, omp_test_lock_, omp_unset_lock_)
LOCK(omp_set_nest_lock, omp_test_nest_lock, omp_unset_nest_lock)
LOCK(omp_set_nest_lock_, omp_test_nest_lock_, omp_unset_nest_lock_)

/* Ordered sections are never merged, since each waits for the one before. */
CALL(GOMP_ordered_start);
void GOMP_ordered_start(void) {
  UNTIL_RETURN(leave_scope) bool is_entered = self.teams > 0 && enter(&call_GOMP_ordered_start, CALLER);
  RUNTIME(GOMP_ordered_start)();
  if (is_entered) NOTE(ACQUIRE, ORDERED_SECTION, OPENMP_LOCK);
}

CALL(GOMP_ordered_end);
void GOMP_ordered_end(void) {
  UNTIL_RETURN(leave_scope) bool is_entered = self.teams > 0 && enter(&call_GOMP_ordered_end, CALLER);
  if (is_entered) NOTE(RELEASE, ORDERED_SECTION, OPENMP_LOCK);
  RUNTIME(GOMP_ordered_end)();
}
