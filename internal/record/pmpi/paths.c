/* Writes call paths. A thread comes along the same few again and again, so each is written once and then referred to. */
#include "unwind.h"

static bool unwinds(void) { return self.workspace && self.depth == 0; }

/* Two paths are taken to be the same if their hashes of 64 bits are. */
static uint64_t hash_of_callers(const struct path *path) {
  uint64_t hash = 0;
  for (unsigned i = 1; i < path->length; i++) hash = mix(hash, path->words[i]);
  return hash;
}

/* number_of_callers writes all of a path but its first word, unless the spool has that already. */
static unsigned number_of_callers(const struct path *path, uint64_t time) {
  uint64_t hash = hash_of_callers(path);
  uint64_t *known = self.workspace->path_hashes;
  unsigned number = (unsigned)(hash >> (64 - PATH_BITS));
  if (known[number] == hash) return number;
  if (known[number ^ 1] == hash) return number ^ 1;

  /* Each path has two places. It takes one that is free, or else either. */
  if (known[number] != 0 && (known[number ^ 1] == 0 || time / 1024 % 2)) number ^= 1;
  known[number] = 0;
  begin_record(PATH, time, path->length);
  put(number);
  for (unsigned i = 1; i < path->length; i++) put(path->words[i]);
  end_record();
  known[number] = hash;
  return number;
}

static struct place place_of(struct path *path, uint64_t time) {
  return (struct place){path->words[0], MARK(KNOWN_PATH) | number_of_callers(path, time)};
}

/* place_of_call takes a return address, and the time of the record that is to follow. */
struct place place_of_call(const void *from, uint64_t time) {
  if (!unwinds()) return (struct place){HANDLE(from), 0};
  word base = (word)__builtin_frame_address(0);
  uint64_t key = key_of_call(from, base);
  const struct recent_call *same = find_recent_call(key, base);
  if (same) return (struct place){HANDLE(from), MARK(KNOWN_PATH) | same->number};

  struct recent_call *recent = make_room_for_call(key);
  struct path *path = &self.workspace->path;
  unwind_call(from);
  keep_slots(recent, path, key, base);
  add_python_frames(path, false);
  struct place place = place_of(path, time);
  recent->number = (uint16_t)place.callers;
  recent->path_hash = self.workspace->path_hashes[recent->number];
  return place;
}

struct place place_of_sample(const void *context, uint64_t time) {
  if (!unwinds()) return (struct place){running_address(context), 0};
  unwind_sample(context);
  add_python_frames(&self.workspace->path, true);
  return place_of(&self.workspace->path, time);
}

/* note_place writes a record that ends in a place. */
void note_place(enum kind kind, uint64_t time, size_t count, const uint64_t *values, struct place place) {
  begin_record(kind, time, count + 1 + (place.callers != 0));
  for (size_t i = 0; i < count; i++) put(values[i]);
  put(place.address);
  if (place.callers) put(place.callers);
  end_record();
}
