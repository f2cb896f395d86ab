/* Reads of the interpreter's memory that give 0 where there is none.
 *
 * The kernel is asked about each page. That costs too much for every call of MPI, so a thread keeps the answers until it is told
 * to forget them. */
#include "python.h"

#include <errno.h>
#include <string.h>

#define PAGE_BITS 12  /* No machine has smaller pages. */
#define KEPT_PAGES 61 /* A frame touches about five. */

static __thread uintptr_t readable_pages[KEPT_PAGES] __attribute__((tls_model("initial-exec")));

void forget_pages(void) { memset(readable_pages, 0, sizeof readable_pages); }

static bool can_read_page(uintptr_t page) {
  if (page == 0) return false;
  uintptr_t *kept = &readable_pages[page % KEPT_PAGES];
  if (*kept == page) return true;
  int kept_errno = errno;
  if (is_readable(page << PAGE_BITS)) *kept = page;
  errno = kept_errno;
  return *kept == page;
}

bool can_read(uintptr_t address, size_t size) {
  if (address + size < address) return false;
  for (uintptr_t page = address >> PAGE_BITS; page <= (address + size - 1) >> PAGE_BITS; page++) {
    if (!can_read_page(page)) return false;
  }
  return true;
}

#define READER(type, name)                                                                    \
  type name(uintptr_t address) {                                                              \
    type value = 0;                                                                           \
    if (can_read(address, sizeof value)) memcpy(&value, (const void *)address, sizeof value); \
    return value;                                                                             \
  }

READER(uintptr_t, word_at)
READER(int32_t, int_at)
READER(uint8_t, byte_at)
