/* Each thread has a file: a header, a buffer, and all that was flushed from that. The first two are mapped, so whatever kills
 * the program, the kernel still has every record. All of this is safe in a signal handler. */
#include "recorder.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static size_t mapped_bytes(uint64_t capacity) { return sizeof(struct header) + 8 * capacity; }

struct shield raise_shield(void) {
  struct shield shield = {.kept_errno = errno};
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &shield.cancel_state);
  return shield;
}

void lower_shield(const struct shield *shield) {
  errno = shield->kept_errno;
  pthread_setcancelstate(shield->cancel_state, NULL);
}

uint64_t read_clock(clockid_t clock) {
  struct timespec time = {0};
  clock_gettime(clock, &time);
  return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

uint64_t now(void) { return read_clock(CLOCK_MONOTONIC); }

/* hash_of continues a hash, or begins one from 0, by FNV-1a. */
uint64_t hash_of(uint64_t hash, const char *text) {
  if (hash == 0) hash = 0xcbf29ce484222325;
  for (; *text; text++) hash = (hash ^ (unsigned char)*text) * 0x100000001b3;
  return hash;
}

/* read_small_file returns the length of the text, which is 0 if the file cannot be read. */
size_t read_small_file(const char *path, char *text, size_t size) {
  int file = open(path, O_RDONLY | O_CLOEXEC);
  ssize_t length = file >= 0 ? read(file, text, size - 1) : 0;
  if (file >= 0) close(file);
  if (length < 0) length = 0;
  text[length] = 0;
  return (size_t)length;
}

int open_in_spool(const char *name, int flags) {
  char path[strlen(spool_folder) + strlen(name) + 2];
  stpcpy(stpcpy(stpcpy(path, spool_folder), "/"), name);
  return open(path, flags | O_CLOEXEC, 0666);
}

static void write_digits(char *text, unsigned count, uint64_t number, unsigned base) {
  for (; count > 0; number /= base) text[--count] = "0123456789abcdef"[number % base];
}

static int open_for_process(const char *suffix, int flags) {
  char name[32];
  write_digits(name, 16, process_name, 16);
  strcpy(name + 16, suffix);
  return open_in_spool(name, flags);
}

static int open_for_thread(unsigned number, int flags) {
  char suffix[] = ".0000";
  write_digits(suffix + 1, 4, number, 10);
  return open_for_process(suffix, flags);
}

/* Past the limit on a file's size, the kernel would kill the program. */
static bool may_grow_to(uint64_t bytes) {
  struct rlimit limit;
  errno = EFBIG;
  return getrlimit(RLIMIT_FSIZE, &limit) != 0 || bytes <= limit.rlim_cur;
}

/* map_file makes a thread's file, and returns NULL if it cannot. Its blocks are reserved, or a full disk would be a SIGBUS. */
volatile struct header *map_file(unsigned number, uint64_t capacity) {
  size_t size = mapped_bytes(capacity);
  int file = may_grow_to(size) ? open_for_thread(number, O_RDWR | O_CREAT) : -1;
  if (file < 0) return NULL;
  struct header *header = MAP_FAILED;
  if (posix_fallocate(file, 0, (off_t)size) == 0) header = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  close(file);
  if (header == MAP_FAILED) return NULL;
  madvise(header, size, MADV_RANDOM); /* Reading ahead would be wasted on most processes, which write little. */
  header->capacity = capacity;
  header->magic = SPOOL_MAGIC;
  return header;
}

void unmap_file(volatile struct header *header) { munmap((void *)header, mapped_bytes(header->capacity)); }

/* trim_file gives back the unused buffer, since a script may run many thousands of processes. No record may follow. */
void trim_file(void) {
  int file = self.header && self.header->flushed == 0 ? open_for_thread(self.number, O_WRONLY) : -1;
  if (file < 0) return;
  if (ftruncate(file, (off_t)mapped_bytes(self.written)) != 0) errno = 0; /* It only stays larger. */
  close(file);
}

void append_names(const char *text, size_t size) {
  struct stat facts;
  int file = open_for_process(".names", O_WRONLY | O_CREAT | O_APPEND);
  if (file < 0) return;
  bool has_room = fstat(file, &facts) == 0 && may_grow_to((uint64_t)facts.st_size + size);
  if (has_room && write(file, text, size) < 0) errno = 0; /* That code then shows as unknown. */
  close(file);
}

/* flush holds no descriptor beyond its own end, since the program may close any. */
static void flush(void) {
  SHIELD;
  if (!self.flush_began) self.flush_began = now();
  const uint64_t size = 8 * self.capacity;
  uint64_t at = mapped_bytes(self.capacity) + 8 * self.header->flushed;
  uint64_t done = 0;
  int file = may_grow_to(at + size) ? open_for_thread(self.number, O_WRONLY) : -1;
  while (file >= 0 && done < size) {
    ssize_t step = pwrite(file, (char *)self.buffer + done, size - done, (off_t)(at + done));
    if (step <= 0 && errno != EINTR) break;
    if (step > 0) done += (uint64_t)step;
  }
  if (file >= 0 && close(file) == 0 && done == size) {
    self.header->flushed += self.capacity;
  } else {
    self.header->fault = (uint64_t)errno;
    self.header = NULL;
  }
  self.flush_ended = now();
}

/* The capacity is a power of two. */
static uint64_t index_of(uint64_t position) { return position & (self.capacity - 1); }

void put(uint64_t value) {
  if (!self.header) return;
  self.buffer[index_of(self.written)] = value;
  self.written++;
  if (index_of(self.written) == 0) flush();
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
    note(FLUSH, time, VALUES(self.flush_ended));
  }
}

/* What was flushed of it cannot be taken back, and then the file ends there. */
void drop_unfinished_record(void) {
  self.written = self.header->written;
  if (self.written >= self.header->flushed) return;
  self.header->fault = EINTR;
  self.header = NULL;
}

void note(enum kind kind, uint64_t time, size_t count, const uint64_t *values) {
  begin_record(kind, time, count);
  for (size_t i = 0; i < count; i++) put(values[i]);
  end_record();
}

/* buffered_word returns a word that was written, or NULL if that has been flushed. */
uint64_t *buffered_word(uint64_t position) {
  bool is_buffered = self.header && position >= self.header->flushed;
  return is_buffered ? &self.buffer[index_of(position)] : NULL;
}
