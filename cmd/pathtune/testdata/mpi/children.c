/* Does 100 ms of work itself, and as much in a child of each kind, one after the other. */
#define _GNU_SOURCE
#include "busy.h"
#include <pthread.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

BUSY(in_parent)
BUSY(forked)
BUSY(spawned)
BUSY(by_system)
BUSY(piped)
BUSY(after_main)

static void *outlive(void *unused) {
  after_main(100);
  return unused;
}

int main(int argc, char **argv) {
  if (argc > 1) {
    (argv[1][0] == 's' ? spawned : argv[1][0] == 'y' ? by_system : piped)(100);
    return puts(argv[1]) < 0;
  }
  char line[4096];
  pid_t child;
  pthread_t thread;
  in_parent(100);
  if (fork() == 0) {
    forked(100);
    _exit(0);
  }
  wait(NULL);
  posix_spawn(&child, argv[0], NULL, NULL, (char *[]){argv[0], "s", NULL}, environ);
  waitpid(child, NULL, 0);
  snprintf(line, sizeof line, "exec '%s' y", argv[0]);
  if (system(line) != 0) abort();
  snprintf(line, sizeof line, "'%s' p", argv[0]);
  FILE *pipe = popen(line, "r");
  while (fgets(line, sizeof line, pipe)) fputs(line, stdout);
  pclose(pipe);
  pthread_create(&thread, NULL, outlive, NULL);
  pthread_exit(NULL);
}
