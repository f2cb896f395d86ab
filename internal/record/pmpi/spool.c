/* Each thread has a file: a header, a buffer, and all that was flushed from that. The first two are mapped, so whatever kills
 * the program, the kernel still has every record. All that follows the opening is safe in a signal handler. */
#include "recorder.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#define MAGIC 0x316c6f6f70737470 /* "ptspool1" */
#ifndef BUFFER_WORDS
#define BUFFER_WORDS (1 << 15)
#endif
#define MAPPED_BYTES (sizeof(struct header) + 8 * BUFFER_WORDS)
#define MOST_THREADS 4096

__thread struct thread self;
volatile struct header *process;
bool is_in_world, wants_hooks, wants_samples, wants_call_paths;

static char stem[PATH_MAX - 16]; /* of this process's files; empty where nothing is recorded */
static uint64_t began;
static unsigned threads;
static pthread_key_t ending;
static pthread_once_t settings = PTHREAD_ONCE_INIT;

uint64_t now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

static int open_beside(const char *suffix, int flags) {
  char path[PATH_MAX];
  stpcpy(stpcpy(path, stem), suffix);
  return open(path, flags | O_CLOEXEC, 0666);
}

int open_names(void) { return open_beside(".names", O_WRONLY | O_CREAT | O_APPEND); }

static int open_own(int flags) {
  char suffix[] = ".0000";
  for (unsigned i = 4, rest = self.number; rest > 0; i--, rest /= 10) suffix[i] = (char)('0' + rest % 10);
  return open_beside(suffix, flags);
}

static void end_thread(void *unused) {
  (void)unused;
  bool was_idle = self.is_inside; /* as OpenMP's threads are between teams */
  if (!was_idle && !step_inside()) return;
  stop_sampling();
  account(now(), !was_idle);
  note(EXIT, now(), 0, NULL);
  if (self.header != process && self.header) munmap((void *)self.header, MAPPED_BYTES);
  free(self.scratch);
  self.header = NULL;
}

/* A child would write into its parent's buffer. */
static void forget(void) {
  self.header = process = NULL;
  stem[0] = 0;
}

static void read_settings(void) {
  const char *folder = getenv("PATHTUNE_SPOOL"), *wanted = getenv("PATHTUNE_WANTS");
  uint64_t name;
  began = now();
  if (!folder || !wanted || strlen(folder) > sizeof stem - 20 || getentropy(&name, sizeof name) != 0) return;
  snprintf(stem, sizeof stem, "%s/%016llx", folder, (unsigned long long)name);
  wants_hooks = strstr(wanted, "hooks");
  wants_samples = strstr(wanted, "samples");
  wants_call_paths = strstr(wanted, "paths");
  pthread_atfork(NULL, NULL, forget);
  pthread_key_create(&ending, end_thread);
}

__attribute__((constructor)) static void begin_process(void) { pthread_once(&settings, read_settings); }

__attribute__((destructor)) static void end_process(void) {
  if (self.header && !self.is_inside) end_thread(NULL);
}

/* Past the limit on a file's size, the kernel would kill the program. */
static bool may_grow_to(uint64_t bytes) {
  struct rlimit limit;
  errno = EFBIG;
  return getrlimit(RLIMIT_FSIZE, &limit) != 0 || bytes <= limit.rlim_cur;
}

static void open_spool(void) {
  pthread_once(&settings, read_settings);
  self.was_opened = true;
  if (!stem[0] || (self.number = __atomic_fetch_add(&threads, 1, __ATOMIC_RELAXED)) >= MOST_THREADS) return;
  int file = may_grow_to(MAPPED_BYTES) ? open_own(O_RDWR | O_CREAT | O_EXCL) : -1;
  void *mapped = MAP_FAILED;
  if (file >= 0 && (errno = posix_fallocate(file, 0, MAPPED_BYTES)) == 0) { /* else a full disk would be a SIGBUS */
    mapped = mmap(NULL, MAPPED_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  }
  if (mapped == MAP_FAILED) dprintf(STDERR_FILENO, "pathtune: this process is not recorded: %s: %s\n", stem, strerror(errno));
  if (file >= 0) close(file);
  if (mapped == MAP_FAILED) return;
  memset(mapped, 0, MAPPED_BYTES); /* so that no record has to wait for a page */
  self.header = mapped;
  self.buffer = (uint64_t *)((struct header *)mapped + 1);
  self.header->capacity = BUFFER_WORDS;
  self.header->began = began;
  self.header->magic = MAGIC;
  pthread_setspecific(ending, &self);
  if (self.number == 0 && (file = open_names()) >= 0) {
    note_call_names(file);
    close(file);
    process = self.header;
  }
}

/* step_inside reports whether this thread may write records now. If so, step_outside must follow. */
bool step_inside(void) {
  if (self.is_inside) return false;
  self.is_inside = true;
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  if (!self.was_opened) {
    int kept = errno;
    open_spool();
    errno = kept;
  }
  return self.is_inside = self.header != NULL;
}

void step_outside(void) {
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  self.is_inside = false;
}

/* flush holds no descriptor beyond its own end, since the program may close any. */
static void flush(void) {
  int kept = errno, cancelling;
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancelling);
  if (!self.flush_began) self.flush_began = now();
  uint64_t at = MAPPED_BYTES + 8 * self.header->flushed, done = 0, size = 8 * BUFFER_WORDS;
  int file = may_grow_to(at + size) ? open_own(O_WRONLY) : -1;
  while (file >= 0 && done < size) {
    ssize_t step = pwrite(file, (char *)self.buffer + done, size - done, (off_t)(at + done));
    if (step <= 0 && errno != EINTR) break;
    if (step > 0) done += (uint64_t)step;
  }
  if (file >= 0 && close(file) == 0 && done == size) {
    self.header->flushed += BUFFER_WORDS;
  } else {
    self.header->fault = (uint64_t)errno;
    self.header = NULL;
  }
  self.flush_ended = now();
  pthread_setcancelstate(cancelling, NULL);
  errno = kept;
}

void put(uint64_t word) {
  if (!self.header) return;
  self.buffer[self.written++ % BUFFER_WORDS] = word;
  if (self.written % BUFFER_WORDS == 0) flush();
}

void begin_record(enum kind kind, uint64_t time, size_t values) {
  put(kind | (uint64_t)values << 8);
  put(time);
}

void end_record(void) {
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  if (self.header) self.header->written = self.written;
  if (self.flush_began) {
    uint64_t time = self.flush_began;
    self.flush_began = 0;
    note(FLUSH, time, 1, &self.flush_ended);
  }
}

void note(enum kind kind, uint64_t time, size_t count, const uint64_t *values) {
  begin_record(kind, time, count);
  for (size_t i = 0; i < count; i++) put(values[i]);
  end_record();
}

/* latest_word returns NULL if that has been flushed. */
uint64_t *latest_word(void) { return self.written % BUFFER_WORDS == 0 ? NULL : &self.buffer[self.written % BUFFER_WORDS - 1]; }
