/* Reads memory that may not be there.
 *
 * Only the thread's own stack is read directly, once it has proved to be mapped. The kernel copies all else, so that even
 * a library that another thread is unmapping gives an error and no fault. */
#include "unwind.h"

#include <errno.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

/* The kernel reads a new signal mask before it sees that the request makes no sense. */
bool is_readable(word address) {
  enum { NO_REQUEST = -1, MASK_BYTES = 8 };
  word aligned = address & -(word)MASK_BYTES;
  return aligned != 0 && syscall(SYS_rt_sigprocmask, NO_REQUEST, aligned, NULL, MASK_BYTES) != 0 && errno == EINVAL;
}

static bool are_pages_readable(word start, word end) {
  word page = getauxval(AT_PAGESZ);
  for (word at = start & -page; at < end; at += page) {
    if (!is_readable(at)) return false;
  }
  return true;
}

/* copy_memory reports whether all the bytes were there. It may change errno. */
bool copy_memory(void *to, word from, size_t size) {
  static bool is_refused; /* as in some containers */
  if (!__atomic_load_n(&is_refused, __ATOMIC_RELAXED)) {
    const struct iovec local = {to, size};
    const struct iovec remote = {(void *)from, size};
    /* The process's own number stops serving once its first thread has ended. */
    long copied = syscall(SYS_process_vm_readv, (long)self.id, &local, 1L, &remote, 1L, 0L);
    if (copied >= 0 || errno == EFAULT) return copied == (long)size;
    __atomic_store_n(&is_refused, true, __ATOMIC_RELAXED);
  }
  if (from + size < from || !are_pages_readable(from, from + size)) return false;
  for (size_t i = 0; i < size; i++) ((char *)to)[i] = ((const volatile char *)from)[i]; /* A sanitizer would check memcpy. */
  return true;
}

/* window_at returns NULL if the memory is not there. */
static const struct window *window_at(word start) {
  struct workspace *space = self.workspace;
  struct window *window = &space->window;
  if (space->is_reading_tables) window = &space->table_windows[start / WINDOW_BYTES * GOLDEN_RATIO >> (64 - TABLE_WINDOW_BITS)];
  uint32_t generation = __atomic_load_n(&code_generation, __ATOMIC_ACQUIRE);
  if (window->start != start || window->generation != generation) {
    window->generation = generation;
    window->start = start != 0 && copy_memory(window->bytes, start, WINDOW_BYTES) ? start : 0;
  }
  return window->start ? window : NULL;
}

/* read_bytes goes through a window, since most reads lie close to the one before. */
bool read_bytes(void *to, word from, size_t size) {
  const struct window *window = NULL;
  for (size_t i = 0; i < size; i++) {
    word offset = (from + i) % WINDOW_BYTES;
    if (!window || offset == 0) window = window_at(from + i - offset);
    if (!window) return false;
    ((unsigned char *)to)[i] = window->bytes[offset];
  }
  return true;
}

/* Both processors that are unwound have the lowest byte first. */
uint64_t next_unsigned(struct cursor *cursor, size_t size) {
  uint64_t value = 0;
  cursor->has_failed = cursor->has_failed || !read_bytes(&value, cursor->at, size);
  cursor->at += size;
  return cursor->has_failed ? 0 : value;
}

static int64_t extend_sign(uint64_t value, word bits) {
  return bits >= 64 ? (int64_t)value : (int64_t)(value << (64 - bits)) >> (64 - bits);
}

int64_t next_signed(struct cursor *cursor, size_t size) { return extend_sign(next_unsigned(cursor, size), 8 * size); }

/* LEB128 has seven bits in each byte, and the eighth is set in all but the last. */
uint64_t next_uleb(struct cursor *cursor) {
  uint64_t value = 0;
  for (unsigned shift = 0; shift < 64; shift += 7) {
    uint64_t byte = next_unsigned(cursor, 1);
    value |= (byte & 0x7f) << shift;
    if (byte < 0x80) return value;
  }
  cursor->has_failed = true;
  return 0;
}

int64_t next_sleb(struct cursor *cursor) {
  word start = cursor->at;
  uint64_t value = next_uleb(cursor);
  return extend_sign(value, 7 * (cursor->at - start));
}

/* A gap lies below the first thread's stack, and a page without access below any other's. So what reaches the part that is
 * known without either is the same stack. */
static bool joins_own_stack(word start) {
  bool is_mapped = syscall(SYS_msync, start, self.stack.low - start, MS_ASYNC) == 0;
  return is_mapped && (self.stack.grows || are_pages_readable(start, self.stack.low));
}

/* is_on_own_stack takes a stack pointer, which may be a coroutine's, a handler's, or no address at all. It may change errno. */
bool is_on_own_stack(word address) {
  struct stack *stack = &self.stack;
  if (address >= stack->high || address <= stack->foreign) return false;
  if (address >= stack->low) return true;
  word start = address & -getauxval(AT_PAGESZ);
  if (!joins_own_stack(start)) {
    stack->foreign = address;
    return false;
  }
  stack->low = start;
  return true;
}

/* read_stack_warily takes a word of the thread's own stack, and returns 0 if it cannot be read. A program may have carved
 * coroutines' stacks out of that, with pages without access between them. Only a guess or a wrong table leads into those. */
word read_stack_warily(word address) {
  enum { SMALLEST_PAGE = 4096 };
  word page = address & -(word)SMALLEST_PAGE;
  if (page != self.stack.probed && !is_readable(address)) return 0;
  self.stack.probed = page;
  return *(const word *)address;
}
