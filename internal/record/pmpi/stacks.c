/* Readies a thread for unwinding: where its stack lies, where its paths end, and the memory to work in. */
#include "unwind.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

extern void *__libc_stack_end;

/* find_own_stack notes the top. Glibc puts a thread's variables there, except for the first thread's. */
static void find_own_stack(void) {
  if (self.stack.high) return; /* A forked child has its parent's. */
  bool is_first = self.id == getpid();
  word top = (is_first ? (word)__libc_stack_end : (word)&self) & -sizeof(word);
  self.stack = (struct stack){.low = top, .high = top, .grows = is_first};
}

/* open_workspace leaves the thread without paths if there is no memory. Only the pages that are used count. */
void open_workspace(struct slot *slot) {
  find_own_stack();
  if (!wants_call_paths) return;
  if (!slot->workspace) {
    void *memory = mmap(NULL, sizeof(struct workspace), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    slot->workspace = memory == MAP_FAILED ? NULL : memory;
  }
  self.workspace = slot->workspace;
}

/* inherit_workspace gives a forked child one of its parent's. The rules still hold, but its spool has no paths yet. */
void inherit_workspace(struct slot *slot, struct workspace *workspace) {
  slot->workspace = workspace;
  if (workspace) memset(workspace->path_hashes, 0, sizeof workspace->path_hashes);
}

#if CAN_UNWIND

typedef int main_function(int, char **, char **);
static main_function *programs_main;

/* This jumps to main, so the program finds no frame of ours on its stack. */
static int run_main(int count, char **arguments, char **environment) {
  self.root = ROOT_HERE(programs_main);
  self.root.main = (word)programs_main;
  return programs_main(count, arguments, environment);
}

/* A program's start-up code hands main to libc. That tells where it is, even without symbols. */
CALL(__libc_start_main);
int __libc_start_main(main_function *main, word count, word arguments, word init, word fini, word loaders_fini, word stack_end) {
  programs_main = main;
  return REAL(__libc_start_main)(run_main, count, arguments, init, fini, loaders_fini, stack_end);
}

#endif
