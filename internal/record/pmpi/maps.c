/* Notes which file's code lies where, so that addresses can be named afterwards.
 *
 * It reads the kernel's list and not the loader's. That one has a lock, which a forked child could inherit locked. */
#include "recorder.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Code that was loaded after the last look has no names if the program is killed. Looks come ever more rarely, up to the
 * longest gap, and never take more than a thousandth of the time. */
#define FIRST_GAP_NANOSECONDS 20000000
#define LONGEST_GAP_NANOSECONDS 2000000000
#define GAP_PER_COST 1000

#define LONGEST_LINE (PATH_MAX + 128)

/* One thread looks at a time, and has these to itself. They are too large for a signal handler's stack. */
static bool is_looking;
static uint64_t due, gap;
static uint64_t noted[1021]; /* a hash of the line that was last noted, by the address that it begins with */
static char input[2 * LONGEST_LINE];
static char output[4 * LONGEST_LINE];
static size_t output_size;

static void write_output(void) {
  if (output_size > 0) append_names(output, output_size);
  output_size = 0;
}

static char *skip_field(char *text) {
  text += strcspn(text, " ");
  return text + strspn(text, " ");
}

/* A line is "start-end permissions offset device inode path". */
static void note_line(char *line, uint64_t time) {
  char *permissions = skip_field(line);
  char *offset = skip_field(permissions);
  const char *path = skip_field(skip_field(skip_field(offset)));
  if (!*path || permissions[2] != 'x') return;
  char *end;
  unsigned long long start = strtoull(line, &end, 16);
  uint64_t hash = hash_of(0, line);
  uint64_t *known = &noted[start % COUNT_OF(noted)];
  if (*known == hash) return;
  *known = hash;
  struct stat facts;
  long long modified = stat(path, &facts) == 0 ? (long long)facts.st_mtime : -1;
  if (sizeof output - output_size < 2 * LONGEST_LINE) write_output();
  int length = snprintf(output + output_size, LONGEST_LINE, "map %llu %llu %llu %llu %lld %s", (unsigned long long)time, start,
                        strtoull(end + 1, NULL, 16), strtoull(offset, NULL, 16), modified, path);
  if (length > 0 && length < LONGEST_LINE) output_size += (size_t)length + 1;
}

static void note_lines(int file, uint64_t time) {
  size_t kept = 0;
  for (;;) {
    ssize_t size = read(file, input + kept, sizeof input - kept - 1);
    if (size <= 0) return;
    input[kept + (size_t)size] = 0;
    char *line = input;
    for (char *end = strchr(line, '\n'); end; end = strchr(line, '\n')) {
      *end = 0;
      note_line(line, time);
      line = end + 1;
    }
    kept = strlen(line);
    memmove(input, line, kept);
  }
}

void note_code(void) {
  if (!owns_spool() || __atomic_test_and_set(&is_looking, __ATOMIC_ACQUIRE)) return;
  SHIELD;
  uint64_t began = now();
  int file = open("/proc/self/maps", O_RDONLY | O_CLOEXEC);
  if (file >= 0) {
    note_lines(file, began);
    close(file);
  }
  write_output();
  gap = gap == 0 ? FIRST_GAP_NANOSECONDS : gap < LONGEST_GAP_NANOSECONDS / 2 ? 2 * gap : LONGEST_GAP_NANOSECONDS;
  uint64_t cheap_gap = GAP_PER_COST * (now() - began);
  __atomic_store_n(&due, began + (gap > cheap_gap ? gap : cheap_gap), __ATOMIC_RELAXED);
  __atomic_clear(&is_looking, __ATOMIC_RELEASE);
}

void note_code_if_due(uint64_t time) {
  if (time >= __atomic_load_n(&due, __ATOMIC_RELAXED)) note_code();
}

/* forget_code is for a forked child, which has a file of names of its own. */
void forget_code(void) {
  memset(noted, 0, sizeof noted);
  output_size = 0;
  gap = 0;
  is_looking = false;
}

static void note_closing(void) {
  SHIELD;
  char line[32];
  append_names(line, (size_t)snprintf(line, sizeof line, "closed %llu", (unsigned long long)now()) + 1);
}

/* The addresses of a library that is closed may serve another. What MPI closes for itself never shows in a record. */
CALL(dlclose);
int dlclose(void *library) {
  bool is_noted = self.header && !self.is_inside && owns_spool();
  if (is_noted) note_code();
  int result = REAL(dlclose)(library);
  forget_bindings();
  if (is_noted) note_closing();
  return result;
}
