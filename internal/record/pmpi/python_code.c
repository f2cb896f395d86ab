/* Gives each of CPython's code objects a number, and notes its name, file and line table the first time.
 *
 * The number is a hash of those contents. An address would not do, since that of a freed code object soon serves the next,
 * and so do those of its strings. */
#include "python.h"

#include <string.h>
#include <sys/mman.h>

#define LONGEST_CONTENTS (1 << 24) /* Anything longer is taken for garbage. */
#define HASHED_BYTES 512           /* from each end of longer contents, so that a large module costs no more than a small one */
#define NOTED_CODES 65536          /* Past that, some are noted again. */
#define NOTED_PROBES 4

/* contents is those of a str or a bytes object. */
struct contents {
  const unsigned char *data;
  size_t size;    /* in bytes */
  unsigned width; /* of a character; 0 if the object could not be read */
};

struct python_code {
  struct contents name, file, line_table;
  int first_line;
};

static bool has_type(uintptr_t object, uintptr_t type) { return word_at(object + python.layout->header - 8) == type; }

static struct contents contents_at(uintptr_t data, size_t length, unsigned width) {
  if (length > LONGEST_CONTENTS || !can_read(data, length * width)) return (struct contents){0};
  return (struct contents){(const unsigned char *)data, length * width, width};
}

/* After its header, either kind of object has its length and its hash. Then come the bytes, or the string's state. */
enum { AFTER_HASH = 16 };

static struct contents bytes_at(uintptr_t object) {
  if (!has_type(object, python.bytes_type)) return (struct contents){0};
  uintptr_t body = object + python.layout->header;
  return contents_at(body + AFTER_HASH, word_at(body), 1);
}

static struct contents string_at(uintptr_t object) {
  enum { KIND = 7, IS_COMPACT = 8, IS_ASCII = 16 };
  const struct python_layout *layout = python.layout;
  uintptr_t body = object + layout->header;
  unsigned state = (unsigned)int_at(body + AFTER_HASH) >> layout->string.kind_shift;
  if (!has_type(object, python.string_type) || !(state & IS_COMPACT)) return (struct contents){0};
  return contents_at(object + (state & IS_ASCII ? layout->string.ascii : layout->string.other), word_at(body), state & KIND);
}

static uint64_t mix_bytes(uint64_t hash, const unsigned char *data, size_t size) {
  uint64_t value;
  for (; size >= sizeof value; data += sizeof value, size -= sizeof value) {
    memcpy(&value, data, sizeof value);
    hash = mix(hash, value);
  }
  for (value = 0; size > 0; size--) value = value << 8 | *data++;
  return mix(hash, value);
}

static uint64_t mix_contents(uint64_t hash, struct contents contents) {
  hash = mix(hash, contents.size);
  if (contents.size <= 2 * HASHED_BYTES) return mix_bytes(hash, contents.data, contents.size);
  hash = mix_bytes(hash, contents.data, HASHED_BYTES);
  return mix_bytes(hash, contents.data + contents.size - HASHED_BYTES, HASHED_BYTES);
}

/* is_new also marks the number as noted. Two threads may both find it new, which does no harm. */
static bool is_new(uint64_t number) {
  static uint64_t noted[NOTED_CODES + NOTED_PROBES];
  uint64_t key = number ^ process_name; /* A forked child has a file of names of its own. */
  uint64_t *place = &noted[key % NOTED_CODES];
  for (int probe = 1;; probe++, place++) {
    uint64_t found = __atomic_load_n(place, __ATOMIC_RELAXED);
    if (found == key) return false;
    if (found == 0 || probe == NOTED_PROBES) break;
  }
  __atomic_store_n(place, key, __ATOMIC_RELAXED);
  return true;
}

/* snprintf would need more stack than a signal's handler may have. */
static char *append_number(char *text, uint64_t number) {
  uint64_t unit = 1;
  while (number / unit >= 10) unit *= 10;
  *text++ = ' ';
  for (; unit > 0; unit /= 10) *text++ = (char)('0' + number / unit % 10);
  return text;
}

static char *append_hex(char *text, struct contents contents) {
  *text++ = ' ';
  for (size_t i = 0; i < contents.size; i++) {
    *text++ = "0123456789abcdef"[contents.data[i] >> 4];
    *text++ = "0123456789abcdef"[contents.data[i] & 15];
  }
  return text;
}

static void note_python_code(uint64_t number, const struct python_code *code) {
  enum { ROOM_FOR_NUMBERS = 64 };
  SHIELD;
  size_t room = ROOM_FOR_NUMBERS + 2 * (code->name.size + code->file.size + code->line_table.size);
  char *line = mmap(NULL, room, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (line == MAP_FAILED) return; /* Its frames then count as unreadable. */
  char *end = append_number(stpcpy(line, "pycode"), number);
  end = append_number(end, (uint32_t)code->first_line);
  end = append_number(end, code->name.width);
  end = append_number(end, code->file.width);
  end = append_hex(end, code->name);
  end = append_hex(end, code->file);
  end = append_hex(end, code->line_table);
  append_names(line, (size_t)(end - line) + 1);
  munmap(line, room);
}

/* number_of_code returns UNREADABLE_CODE for anything but a whole code object. */
uint64_t number_of_code(uintptr_t object) {
  const struct python_layout *layout = python.layout;
  if (!has_type(object, python.code_type)) return UNREADABLE_CODE;
  const struct python_code code = {
      .name = string_at(word_at(object + layout->code.name)),
      .file = string_at(word_at(object + layout->code.file)),
      .line_table = bytes_at(word_at(object + layout->code.line_table)),
      .first_line = int_at(object + layout->code.first_line),
  };
  if (code.name.width == 0 || code.file.width == 0 || code.line_table.width == 0) return UNREADABLE_CODE;

  uint64_t hash = mix_contents((uint64_t)code.first_line << 32, code.name);
  hash = mix_contents(hash, code.file);
  hash = mix_contents(hash, code.line_table);
  uint64_t number = hash >> (64 - CODE_BITS);
  if (is_new(number)) note_python_code(number, &code);
  return number;
}
