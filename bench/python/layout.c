/* Prints the row of internal/record/pmpi/python_layouts.h that the included headers call for. */
#define Py_BUILD_CORE
#include <Python.h>
#include <frameobject.h>
#include <stddef.h>
#if PY_MINOR_VERSION >= 14
#include <internal/pycore_interpframe_structs.h>
#elif PY_MINOR_VERSION >= 11
#include <internal/pycore_frame.h>
#endif

#define THREAD(field) offsetof(PyThreadState, field)
#define CODE(field) offsetof(PyCodeObject, field)
#if PY_MINOR_VERSION >= 11
#define FRAME(field) offsetof(_PyInterpreterFrame, field)
#else
#define FRAME(field) offsetof(PyFrameObject, field)
#endif
#define PRINT(...) print_group((size_t[]){__VA_ARGS__}, sizeof((size_t[]){__VA_ARGS__}) / sizeof(size_t))

static void print_group(const size_t *offsets, size_t count) {
  for (size_t i = 0; i < count; i++) printf(i == 0 ? ", {%zu" : ", %zu", offsets[i]);
  printf("}");
}

static void print_thread(void) {
#if PY_MINOR_VERSION >= 15
  PRINT(THREAD(current_frame), 0, THREAD(next), THREAD(thread_id));
  PRINT(0, 0);
#elif PY_MINOR_VERSION >= 13
  PRINT(THREAD(current_frame), 0, 0, 0);
  PRINT(0, 0);
#elif PY_MINOR_VERSION >= 11
  PRINT(0, THREAD(cframe), 0, 0);
  PRINT(offsetof(_PyCFrame, current_frame), offsetof(_PyCFrame, previous));
#elif PY_MINOR_VERSION == 10
  PRINT(THREAD(frame), THREAD(cframe), 0, 0);
  PRINT(0, offsetof(CFrame, previous));
#else
  PRINT(THREAD(frame), 0, 0, 0);
  PRINT(0, 0);
#endif
}

static void print_frame(void) {
#if PY_MINOR_VERSION >= 14 && defined Py_GIL_DISABLED
  PRINT(FRAME(f_executable), FRAME(previous), FRAME(instr_ptr), FRAME(owner), FRAME(tlbc_index));
#elif PY_MINOR_VERSION >= 13
  PRINT(FRAME(f_executable), FRAME(previous), FRAME(instr_ptr), FRAME(owner), 0);
#elif PY_MINOR_VERSION == 12
  PRINT(FRAME(f_code), FRAME(previous), FRAME(prev_instr), FRAME(owner), 0);
#elif PY_MINOR_VERSION == 11
  PRINT(FRAME(f_code), FRAME(previous), FRAME(prev_instr), FRAME(is_entry), 0);
#else
  PRINT(FRAME(f_code), FRAME(f_back), FRAME(f_lasti), 0, 0);
#endif
}

static void print_code(void) {
#if PY_MINOR_VERSION >= 14 && defined Py_GIL_DISABLED
  PRINT(CODE(co_qualname), CODE(co_filename), CODE(co_firstlineno), CODE(co_linetable), CODE(co_code_adaptive), CODE(co_tlbc));
#elif PY_MINOR_VERSION >= 11
  PRINT(CODE(co_qualname), CODE(co_filename), CODE(co_firstlineno), CODE(co_linetable), CODE(co_code_adaptive), 0);
#elif PY_MINOR_VERSION == 10
  PRINT(CODE(co_name), CODE(co_filename), CODE(co_firstlineno), CODE(co_linetable), 0, 0);
#else
  PRINT(CODE(co_name), CODE(co_filename), CODE(co_firstlineno), CODE(co_lnotab), 0, 0);
#endif
}

static size_t kind_shift(void) {
  PyASCIIObject text = {.state = {.kind = 1, .compact = 1, .ascii = 1}};
  unsigned bits;
  memcpy(&bits, &text.state, sizeof bits);
  size_t shift = (size_t)__builtin_ctz(bits);
  return bits >> shift == (1 | 1 << 3 | 1 << 4) ? shift : 0;
}

/* The recorder takes these to be the same in every version. */
#define FOLLOWS_HEADER(type, field, words) _Static_assert(offsetof(type, field) == sizeof(PyObject) + 8 * (words), #field)
FOLLOWS_HEADER(PyObject, ob_type, -1);
FOLLOWS_HEADER(PyTypeObject, tp_name, 1);
FOLLOWS_HEADER(PyVarObject, ob_size, 0);
FOLLOWS_HEADER(PyBytesObject, ob_sval, 2);
FOLLOWS_HEADER(PyASCIIObject, length, 0);
FOLLOWS_HEADER(PyASCIIObject, state, 2);
#if PY_MINOR_VERSION >= 14
_Static_assert(FRAME_OWNED_BY_INTERPRETER == 3, "entry frames");
#elif PY_MINOR_VERSION >= 12
_Static_assert(FRAME_OWNED_BY_CSTACK == 3, "entry frames");
#endif
#if PY_MINOR_VERSION >= 14 && defined Py_GIL_DISABLED
_Static_assert(offsetof(_PyCodeArray, entries) == 8, "copies");
#endif

int main(void) {
  printf("{%d, %zu", PY_MINOR_VERSION, sizeof(PyObject));
  print_thread();
  print_frame();
  print_code();
  PRINT(kind_shift(), sizeof(PyASCIIObject), sizeof(PyCompactUnicodeObject));
  printf("},\n");
  return 0;
}
