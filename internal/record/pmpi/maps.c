/* Notes which file's code lies where, so that addresses can be unwound now and named afterwards.
 *
 * It reads the kernel's list and not the loader's. That one has a lock, which a forked child could inherit locked. */
#include "unwind.h"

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
/* Those that the unwinder needs may take half a percent, after enough for a program that loads its libraries one by one. */
#define GAP_PER_NEEDED_LOOK 200
#define LOOKS_IN_ADVANCE 32

#define LONGEST_LINE (PATH_MAX + 128)

/* One thread looks at a time, and has these to itself. They are too large for a signal handler's stack. */
static bool is_looking;
static uint64_t due, gap, latest_cost;
static uint64_t noted[1021]; /* a hash of the line that was last noted, by the address that it begins with */
static char input[2 * LONGEST_LINE];
static char output[4 * LONGEST_LINE];
static size_t output_size;

/* A look fills one of two lists of the code, while other threads read the other. A list is in order of address. */
#define MOST_MAPPINGS 8192
struct code_list {
  unsigned length;
  struct code mappings[MOST_MAPPINGS];
};
static struct code_list lists[2];
static uint32_t list_number; /* Its lowest bit tells which list is in use. */
uint32_t code_generation;

/* The latest mapping of the start of a file, which is where its ELF header lies. */
static word header;
static uint64_t headers_inode;

static struct code_list *next_list(void) { return &lists[(__atomic_load_n(&list_number, __ATOMIC_RELAXED) + 1) % 2]; }

static bool includes(const struct code_list *list, const struct code_list *part) {
  unsigned found = 0;
  for (unsigned i = 0; i < list->length && found < part->length; i++) {
    if (memcmp(&list->mappings[i], &part->mappings[found], sizeof(struct code)) == 0) found++;
  }
  return found == part->length;
}

/* publish_list leaves the rules in force if code has only been added, as by each import of Python's. */
static void publish_list(void) {
  const struct code_list *next = next_list();
  const struct code_list *present = &lists[next == lists];
  bool keeps_all = includes(next, present);
  if (keeps_all && next->length == present->length) return;
  __atomic_add_fetch(&list_number, 1, __ATOMIC_SEQ_CST);
  if (!keeps_all) __atomic_add_fetch(&code_generation, 1, __ATOMIC_RELEASE);
}

static bool find_in_list(const struct code_list *list, word address, struct code *found) {
  unsigned high = list->length;
  if (high == 0 || address < list->mappings[0].start) return false;
  for (unsigned low = 0; low < high;) {
    unsigned middle = (low + high) / 2;
    *found = list->mappings[middle];
    if (address >= found->end) {
      low = middle + 1;
    } else if (address < found->start) {
      high = middle;
    } else {
      return true;
    }
  }
  return false;
}

/* find_code tries again if a look has overtaken it, since the next one writes into the list that it was reading. */
bool find_code(word address, struct code *found) {
  for (;;) {
    uint32_t number = __atomic_load_n(&list_number, __ATOMIC_ACQUIRE);
    bool is_found = find_in_list(&lists[number % 2], address, found);
    __atomic_thread_fence(__ATOMIC_ACQUIRE);
    if (__atomic_load_n(&list_number, __ATOMIC_RELAXED) == number) return is_found;
  }
}

static void write_output(void) {
  if (output_size > 0) append_names(output, output_size);
  output_size = 0;
}

static char *skip_field(char *text) {
  text += strcspn(text, " ");
  return text + strspn(text, " ");
}

/* mapping is a line of the kernel's list: "start-end permissions offset device inode path". */
struct mapping {
  unsigned long long start, end, offset, inode;
  bool is_code;
  const char *path;
};

static struct mapping parse_line(char *line) {
  char *permissions = skip_field(line);
  char *offset = skip_field(permissions);
  char *inode = skip_field(skip_field(offset));
  char *dash;
  struct mapping mapping = {.start = strtoull(line, &dash, 16), .is_code = permissions[2] == 'x', .path = skip_field(inode)};
  mapping.end = strtoull(dash + 1, NULL, 16);
  mapping.offset = strtoull(offset, NULL, 16);
  mapping.inode = strtoull(inode, NULL, 10);
  return mapping;
}

/* A small file may have its first page mapped once for each segment, so only the first of those is its header. */
static void list_mapping(const struct mapping *mapping) {
  static word previous_end;
  bool goes_on = mapping->inode != 0 && mapping->inode == headers_inode && mapping->start == previous_end;
  previous_end = mapping->end;
  if (*mapping->path && mapping->offset == 0 && !goes_on) {
    header = mapping->start;
    headers_inode = mapping->inode;
  }
  struct code_list *list = next_list();
  if (!mapping->is_code || list->length == MOST_MAPPINGS) return;
  bool has_header = *mapping->path && mapping->inode == headers_inode;
  list->mappings[list->length++] = (struct code){mapping->start, mapping->end, has_header ? header : 0};
}

static void note_line(char *line, uint64_t time) {
  const struct mapping mapping = parse_line(line);
  list_mapping(&mapping);
  if (!*mapping.path || !mapping.is_code) return;
  uint64_t hash = hash_of(0, line);
  uint64_t *known = &noted[mapping.start % COUNT_OF(noted)];
  if (*known == hash) return;
  *known = hash;
  struct stat facts;
  long long modified = stat(mapping.path, &facts) == 0 ? (long long)facts.st_mtime : -1;
  if (sizeof output - output_size < 2 * LONGEST_LINE) write_output();
  int length = snprintf(output + output_size, LONGEST_LINE, "map %llu %llu %llu %llu %lld %s", (unsigned long long)time, mapping.start,
                        mapping.end, mapping.offset, modified, mapping.path);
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
  if (!owns_spool() || self.is_short_of_stack || __atomic_test_and_set(&is_looking, __ATOMIC_ACQUIRE)) return;
  SHIELD;
  uint64_t began = now();
  uint64_t cpu_before = read_clock(CLOCK_THREAD_CPUTIME_ID);
  int file = open("/proc/self/maps", O_RDONLY | O_CLOEXEC);
  if (file >= 0) {
    next_list()->length = 0;
    note_lines(file, began);
    close(file);
    if (next_list()->length > 0) publish_list();
  }
  write_output();
  gap = gap == 0 ? FIRST_GAP_NANOSECONDS : gap < LONGEST_GAP_NANOSECONDS / 2 ? 2 * gap : LONGEST_GAP_NANOSECONDS;
  uint64_t cost = read_clock(CLOCK_THREAD_CPUTIME_ID) - cpu_before;
  uint64_t cheap_gap = GAP_PER_COST * cost;
  __atomic_store_n(&due, began + (gap > cheap_gap ? gap : cheap_gap), __ATOMIC_RELAXED);
  __atomic_store_n(&latest_cost, cost, __ATOMIC_RELAXED);
  __atomic_clear(&is_looking, __ATOMIC_RELEASE);
}

void note_code_if_due(uint64_t time) {
  if (time >= __atomic_load_n(&due, __ATOMIC_RELAXED)) note_code();
}

/* look_for_new_code is for an address that is in no known code, and reports whether there is any news. A wrong address would
 * ask for ever, so each look is paid for with a time without, and only so many can be had in advance. */
bool look_for_new_code(void) {
  static uint64_t paid_until;
  uint64_t time = now();
  uint64_t price = GAP_PER_NEEDED_LOOK * __atomic_load_n(&latest_cost, __ATOMIC_RELAXED);
  uint64_t paid = __atomic_load_n(&paid_until, __ATOMIC_RELAXED);
  if (paid > time + LOOKS_IN_ADVANCE * price) return false;
  __atomic_store_n(&paid_until, (paid > time ? paid : time) + price, __ATOMIC_RELAXED);
  uint32_t before = __atomic_load_n(&list_number, __ATOMIC_RELAXED);
  note_code();
  return __atomic_load_n(&list_number, __ATOMIC_RELAXED) != before;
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
  __atomic_add_fetch(&code_generation, 1, __ATOMIC_RELEASE); /* No rule stays, and the list only until the next chance to look. */
  __atomic_store_n(&due, 0, __ATOMIC_RELAXED);
  if (is_noted) note_closing();
  return result;
}
