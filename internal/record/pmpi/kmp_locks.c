/* The critical sections of LLVM's OpenMP runtime. It tells a tool of a release only afterwards, which is too late for merging. */
#include "team_locks.h"

#define THIS_CALL(name, hint) \
  (&(struct team_lock_call){&call_##name, CALLER, CALLER, lock, {(word)place, (word)thread, (word)lock, hint}})

CALL(__kmpc_critical);
void __kmpc_critical(void *place, int thread, void *lock) { enter_critical(THIS_CALL(__kmpc_critical, 0)); }

CALL(__kmpc_critical_with_hint);
void __kmpc_critical_with_hint(void *place, int thread, void *lock, uint32_t hint) {
  enter_critical(THIS_CALL(__kmpc_critical_with_hint, hint));
}

CALL(__kmpc_end_critical);
void __kmpc_end_critical(void *place, int thread, void *lock) { leave_critical(THIS_CALL(__kmpc_end_critical, 0)); }
