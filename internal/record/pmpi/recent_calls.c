/* Recognises a call that comes along the same path as an earlier one, without unwinding.
 *
 * mpi4py makes several calls for each message, and between two messages NumPy drives the unwinder's rules out of the caches.
 * So this keeps where on the stack a path's return addresses lay. If the same lie there again, the path is the same. */
#include "unwind.h"

/* key_of_call has what a path depends on besides the return addresses. It uses the workspace's path. */
uint64_t key_of_call(const void *from, word base) {
  struct path *path = &self.workspace->path;
  path->length = 2;
  path->words[0] = HANDLE(from);
  path->words[1] = base;
  path->stack_pointers[0] = 0;
  add_python_frames(path, false);
  uint64_t key = self.root.stack_pointer;
  for (unsigned i = 0; i < path->length; i++) key = mix(key, path->words[i]);
  return key;
}

/* Calls through one wrapper, from different lines, have the same key. So each key has several places. */
static struct recent_call *places_for(uint64_t key) { return self.workspace->recent_calls[key >> (64 - RECENT_CALL_BITS)]; }

/* hash_of_slots returns 0 unless all of them are on the thread's own stack, where they can be read. */
static uint64_t hash_of_slots(const struct recent_call *call, uint64_t key, word base) {
  if (base < self.stack.low) return 0;
  for (unsigned i = 0; i < call->frames; i++) {
    const word *slot = (const word *)base + call->slots[i];
    if ((word)slot >= self.stack.high) return 0;
    key = mix(key, *slot);
  }
  return key;
}

static bool is_same_call(const struct recent_call *call, uint64_t key, word base) {
  bool has_same_slots = call->hash != 0 && call->key == (uint16_t)key && call->hash == hash_of_slots(call, key, base);
  return has_same_slots && self.workspace->path_hashes[call->number] == call->path_hash;
}

/* find_recent_call returns NULL if there is none. */
const struct recent_call *find_recent_call(uint64_t key, word base) {
  const struct recent_call *calls = places_for(key);
  for (int i = 0; i < RECENT_CALL_PROBES; i++) {
    if (is_same_call(&calls[i], key, base)) return &calls[i];
  }
  return NULL;
}

/* make_room_for_call puts the latest first, and drops the oldest. */
struct recent_call *make_room_for_call(uint64_t key) {
  struct recent_call *calls = places_for(key);
  for (int i = RECENT_CALL_PROBES - 1; i > 0; i--) calls[i] = calls[i - 1];
  return calls;
}

/* keep_slots takes a path without Python frames. It keeps none that is deep or cut, or that a call instruction did not push. */
void keep_slots(struct recent_call *call, const struct path *path, uint64_t key, word base) {
  unsigned frames = path->length - 1;
  *call = (struct recent_call){.key = (uint16_t)key, .path_hash = UINT64_MAX}; /* which no path has, until this one is written */
  if (frames > COUNT_OF(call->slots) || path->words[frames] >= MARK(CUT) || base < self.stack.low) return;
  for (unsigned i = 0; i < frames; i++) {
    word slot = path->stack_pointers[i] - sizeof(word);
    word distance = (slot - base) / sizeof(word);
    if (distance > UINT16_MAX || slot >= self.stack.high || *(const word *)slot != path->words[i]) return;
    call->slots[i] = (uint16_t)distance;
  }
  call->frames = (uint16_t)frames;
  call->hash = hash_of_slots(call, key, base);
}
