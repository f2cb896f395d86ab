/* Finds the description of the function at an address: from the ELF header to the sorted table of .eh_frame_hdr, and on to
 * .eh_frame. The Linux Standard Base has the formats, in its chapter on exception frames. */
#include "unwind.h"

#include <link.h>
#include <string.h>

/* A pointer's encoding has its size in the lower half, and what it is relative to in the upper. */
enum {
  ABSOLUTE = 0x00,
  ULEB = 0x01,
  UNSIGNED_2 = 0x02,
  UNSIGNED_4 = 0x03,
  UNSIGNED_8 = 0x04,
  SLEB = 0x09,
  SIGNED_2 = 0x0a,
  SIGNED_4 = 0x0b,
  SIGNED_8 = 0x0c,
  SIZE_BITS = 0x0f,
  FROM_HERE = 0x10,
  FROM_TABLE = 0x30,
  ORIGIN_BITS = 0x70,
};

#define MOST_SEGMENTS 64
#define LONGEST_ENTRY (1 << 20) /* bytes, which bounds the time that a damaged one takes */

static word next_number(struct cursor *cursor, unsigned encoding) {
  switch (encoding & SIZE_BITS) {
  case ULEB: return next_uleb(cursor);
  case SLEB: return (word)next_sleb(cursor);
  case UNSIGNED_2: return next_unsigned(cursor, 2);
  case UNSIGNED_4: return next_unsigned(cursor, 4);
  case SIGNED_2: return (word)next_signed(cursor, 2);
  case SIGNED_4: return (word)next_signed(cursor, 4);
  case ABSOLUTE:
  case UNSIGNED_8:
  case SIGNED_8: return next_unsigned(cursor, 8);
  default: cursor->has_failed = true; return 0;
  }
}

static word next_pointer(struct cursor *cursor, unsigned encoding) {
  word origin = (encoding & ORIGIN_BITS) == FROM_HERE ? cursor->at : 0;
  return origin + next_number(cursor, encoding);
}

/* find_table returns where a file's .eh_frame_hdr lies, or 0. */
static word find_table(word header) {
  ElfW(Ehdr) file;
  if (!read_bytes(&file, header, sizeof file) || memcmp(file.e_ident, ELFMAG, SELFMAG) != 0) return 0;
  word shift = 0;
  word table = 0;
  for (unsigned i = 0; i < file.e_phnum && i < MOST_SEGMENTS; i++) {
    ElfW(Phdr) segment;
    if (!read_bytes(&segment, header + file.e_phoff + i * sizeof segment, sizeof segment)) return 0;
    if (segment.p_type == PT_LOAD && segment.p_offset == 0) shift = header - segment.p_vaddr;
    if (segment.p_type == PT_GNU_EH_FRAME) table = segment.p_vaddr;
  }
  return table ? shift + table : 0;
}

/* find_entry returns that of the last function that begins at or before an address, or 0. */
static word find_entry(word table, word address) {
  struct cursor cursor = {.at = table};
  uint64_t version = next_unsigned(&cursor, 1);
  unsigned section_encoding = (unsigned)next_unsigned(&cursor, 1);
  unsigned count_encoding = (unsigned)next_unsigned(&cursor, 1);
  if (version != 1 || next_unsigned(&cursor, 1) != (FROM_TABLE | SIGNED_4)) return 0;
  next_number(&cursor, section_encoding);
  word high = next_number(&cursor, count_encoding);
  word entry = 0;
  for (word low = 0; low < high;) {
    word middle = low + (high - low) / 2;
    struct {
      int32_t function, entry;
    } pair;
    if (!read_bytes(&pair, cursor.at + middle * sizeof pair, sizeof pair)) return 0;
    if (table + (word)pair.function <= address) {
      entry = table + (word)pair.entry;
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return entry;
}

/* next_end reads the length that an entry begins with. */
static word next_end(struct cursor *cursor) {
  uint64_t length = next_unsigned(cursor, 4);
  if (length == 0 || length > LONGEST_ENTRY) cursor->has_failed = true;
  return cursor->at + length;
}

/* augmentation is what a common entry says of the layout of those that refer to it. */
struct augmentation {
  bool has_data;
  unsigned encoding;
};

/* Each letter of the augmentation's name stands for some of its data. */
static struct augmentation read_augmentation(struct cursor *cursor, struct cursor letters, struct description *found) {
  struct augmentation augmentation = {.has_data = next_unsigned(&letters, 1) == 'z'};
  if (!augmentation.has_data) return augmentation;
  uint64_t size = next_uleb(cursor);
  struct cursor data = *cursor;
  cursor->at += size;
  for (uint64_t letter = next_unsigned(&letters, 1); letter != 0; letter = next_unsigned(&letters, 1)) {
    if (letter == 'R') augmentation.encoding = (unsigned)next_unsigned(&data, 1);
    if (letter == 'L') next_unsigned(&data, 1);
    if (letter == 'P') next_number(&data, (unsigned)next_unsigned(&data, 1));
    if (letter == 'S') found->is_signal_return = true;
  }
  return augmentation;
}

static bool read_common_entry(word entry, struct description *found, struct augmentation *augmentation) {
  struct cursor cursor = {.at = entry};
  found->common_end = next_end(&cursor);
  if (next_unsigned(&cursor, 4) != 0) return false;
  uint64_t version = next_unsigned(&cursor, 1);
  struct cursor letters = cursor;
  while (next_unsigned(&cursor, 1) != 0) {
    if (cursor.at >= found->common_end) return false;
  }
  found->code_factor = next_uleb(&cursor);
  found->data_factor = next_sleb(&cursor);
  uint64_t return_column = version == 1 ? next_unsigned(&cursor, 1) : next_uleb(&cursor);
  *augmentation = read_augmentation(&cursor, letters, found);
  found->common_program = cursor.at;
  return !cursor.has_failed && return_column == RETURN_ADDRESS;
}

/* find_description takes the address of the ELF header of the file that has the code. */
bool find_description(word header, word address, struct description *found) {
  word table = find_table(header);
  struct cursor cursor = {.at = table ? find_entry(table, address) : 0};
  *found = (struct description){.end = next_end(&cursor)};
  word common_entry = cursor.at;
  common_entry -= next_unsigned(&cursor, 4);
  struct augmentation augmentation;
  if (cursor.has_failed || !read_common_entry(common_entry, found, &augmentation)) return false;

  found->function = next_pointer(&cursor, augmentation.encoding);
  word size = next_number(&cursor, augmentation.encoding);
  uint64_t data_size = augmentation.has_data ? next_uleb(&cursor) : 0;
  found->program = cursor.at + data_size;
  return !cursor.has_failed && address - found->function < size;
}
