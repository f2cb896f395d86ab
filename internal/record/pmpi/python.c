/* Puts the frames of CPython into a thread's call path.
 *
 * A thread reads only its own frames, which stand still meanwhile, whether it holds the GIL or not. But a sample may come while
 * one is half built, so every read is checked. Of the interpreter's functions, only some that return a variable are called.
 *
 * Each native call of the evaluator runs one Python frame, or from 3.11 a run of them. From 3.10 it keeps a marker on the C stack,
 * whose address tells between which native frames the run belongs. For 3.9 the evaluator's frames are counted. */
#include "python.h"

#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MOST_PYTHON_THREADS 4096 /* A list that changes while it is read may have no end. */
#define FIRST_ENTRY_OWNER 3      /* From 3.12, a frame with this owner or a higher one is the marker. */

struct interpreter python;

/* The name of a type follows its header and its size, which shows how large a header is in this build. */
static bool has_header_of(const struct python_layout *layout) {
  uintptr_t name = word_at(python.code_type + layout->header + 8);
  return can_read(name, sizeof "code") && memcmp((const void *)name, "code", sizeof "code") == 0;
}

static const struct python_layout *layout_of(const char *version) {
  if (sizeof(void *) != 8 || __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__ || strncmp(version, "3.", 2) != 0) return NULL;
  for (const struct python_layout *layout = python_layouts; layout < python_layouts + COUNT_OF(python_layouts); layout++) {
    if (layout->minor == atoi(version + 2) && has_header_of(layout)) return layout;
  }
  return NULL;
}

/* find_python reports whether the program came with an interpreter, even one that is not understood. */
static bool find_python(void) {
  const char *(*version)(void) = first_symbol("Py_GetVersion").address;
  if (!version) return false;
  struct symbol evaluator = first_symbol("_PyEval_EvalFrameDefault");
  python = (struct interpreter){
      .code_type = (uintptr_t)first_symbol("PyCode_Type").address,
      .string_type = (uintptr_t)first_symbol("PyUnicode_Type").address,
      .bytes_type = (uintptr_t)first_symbol("PyBytes_Type").address,
      .evaluator = (uintptr_t)evaluator.address,
      .evaluator_size = evaluator.size,
      .is_initialised = first_symbol("Py_IsInitialized").address,
      .own_thread = first_symbol("PyGILState_GetThisThreadState").address,
      .main_interpreter = first_symbol("PyInterpreterState_Main").address,
      .first_thread = first_symbol("PyInterpreterState_ThreadHead").address,
  };
  if (python.is_initialised && python.own_thread && python.main_interpreter && python.first_thread) python.layout = layout_of(version());
  return true;
}

/* note_python is called as a process begins. It notes the folder too, which the name of a script may be relative to. */
void note_python(void) {
  static char folder[PATH_MAX];
  static char line[PATH_MAX + 32];
  if (!python.layout && !find_python()) return;
  if (!getcwd(folder, sizeof folder)) folder[0] = 0;
  append_names(line, (size_t)snprintf(line, sizeof line, "python %d %s", python.layout ? python.layout->minor : 0, folder) + 1);
}

/* From 3.15 the interpreter has the state in a thread-local variable, which the loader may allocate for. So its list is searched. */
static uintptr_t own_thread_state(void) {
  const struct python_layout *layout = python.layout;
  if (!layout->thread.id) return (uintptr_t)python.own_thread();
  void *interpreter = python.main_interpreter();
  uintptr_t state = interpreter ? (uintptr_t)python.first_thread(interpreter) : 0;
  for (int i = 0; state && i < MOST_PYTHON_THREADS; i++) {
    if (word_at(state + layout->thread.id) == (uintptr_t)pthread_self()) return state;
    state = word_at(state + layout->thread.next);
  }
  return 0;
}

/* instruction_of returns the index of the instruction that a frame is at, in units of two bytes, or 0 if it has not begun. */
static uint64_t instruction_of(uintptr_t frame, uintptr_t code) {
  const struct python_layout *layout = python.layout;
  int64_t index;
  if (layout->code.bytecode) {
    uintptr_t start = code + layout->code.bytecode;
    if (layout->code.copies) {
      uintptr_t copies = word_at(code + layout->code.copies) + 8; /* after their number */
      start = word_at(copies + 8 * (uintptr_t)int_at(frame + layout->frame.copy));
    }
    index = (int64_t)(word_at(frame + layout->frame.instruction) - start) / 2;
  } else {
    index = int_at(frame + layout->frame.instruction) / (layout->minor == 9 ? 2 : 1);
  }
  return index > 0 && index < 1 << INSTRUCTION_BITS ? (uint64_t)index : 0;
}

/* merge joins the two kinds of frames, the innermost first. The native ones wait at the end of the buffer that it fills. */
struct merge {
  uint64_t *out;
  const uint64_t *native, *end;   /* which is the closing mark */
  const uintptr_t *stack_pointer; /* of the next native frame */
  uintptr_t frame, cframe;        /* the next of Python's, or 0 */
};

static bool has_room(const struct merge *merge) { return merge->out < merge->native; }

static void take_native(struct merge *merge) {
  *merge->out++ = *merge->native++;
  merge->stack_pointer++;
}

static bool is_marker(uintptr_t frame) {
  return python.layout->minor >= 12 && byte_at(frame + python.layout->frame.owner) >= FIRST_ENTRY_OWNER;
}

static bool ends_run(uintptr_t frame) {
  const struct python_layout *layout = python.layout;
  return layout->minor >= 12 ? is_marker(frame) : layout->minor <= 10 || byte_at(frame + layout->frame.owner);
}

static uintptr_t marker_of_run(const struct merge *merge) {
  if (python.layout->minor < 12) return merge->cframe;
  uintptr_t frame = merge->frame;
  for (const uint64_t *room = merge->out; room < merge->native && frame; room++) {
    if (is_marker(frame)) return frame;
    frame = word_at(frame + python.layout->frame.previous);
  }
  return 0;
}

/* take_callees takes the native frames up to that of the evaluator which runs the next Python frame. */
static void take_callees(struct merge *merge) {
  if (python.layout->minor >= 10) {
    uintptr_t marker = marker_of_run(merge);
    while (merge->native < merge->end && (!marker || *merge->stack_pointer <= marker)) take_native(merge);
    return;
  }
  for (bool is_evaluator = false; merge->native < merge->end && !is_evaluator; take_native(merge)) {
    is_evaluator = *merge->native - python.evaluator < python.evaluator_size;
  }
}

/* take_frame ends the walk at a frame that makes no sense. */
static void take_frame(struct merge *merge) {
  enum { TAG_BITS = 3 }; /* of a reference, from 3.14 */
  uintptr_t frame = merge->frame;
  merge->frame = word_at(frame + python.layout->frame.previous);
  if (is_marker(frame)) return;
  uintptr_t code = word_at(frame + python.layout->frame.code) & ~(uintptr_t)TAG_BITS;
  uint64_t number = number_of_code(code);
  *merge->out++ = PYTHON_FRAME | number << INSTRUCTION_BITS | instruction_of(frame, code);
  if (number == UNREADABLE_CODE) merge->frame = 0;
}

static void take_run(struct merge *merge) {
  for (bool is_last = false; !is_last && merge->frame && has_room(merge); take_frame(merge)) is_last = ends_run(merge->frame);
  if (merge->cframe) merge->cframe = word_at(merge->cframe + python.layout->cframe.previous);
}

/* add_python_frames leaves a path's first word and its closing mark in their places. Its stack pointers no longer fit afterwards. */
void add_python_frames(struct path *path, bool is_sample) {
  const struct python_layout *layout = python.layout;
  if (!layout || path->length < 2) return;
  /* At a call all frames are whole and point to nothing that was freed, unless the interpreter is shutting down around the thread. */
  if (is_sample || !python.is_initialised()) forget_pages();
  uintptr_t state = own_thread_state();
  if (!state) return;

  uint64_t *native = memmove(path->words + PATH_ROOM - path->length, path->words, path->length * sizeof *native);
  struct merge merge = {.out = path->words, .native = native, .end = path->words + PATH_ROOM - 1, .stack_pointer = path->stack_pointers};
  merge.cframe = layout->thread.cframe ? word_at(state + layout->thread.cframe) : 0;
  merge.frame = word_at(layout->thread.frame ? state + layout->thread.frame : merge.cframe + layout->cframe.frame);
  for (int runs = 0; runs < PATH_ROOM && merge.frame && has_room(&merge); runs++) {
    take_callees(&merge);
    if (merge.out == path->words) take_native(&merge);
    take_run(&merge);
  }
  while (merge.native <= merge.end) take_native(&merge);
  path->length = (unsigned)(merge.out - path->words);
}
