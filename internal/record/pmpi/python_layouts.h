/* Where each version of CPython keeps what the recorder reads, in bytes, for 64-bit little-endian machines.
 * bench/python.sh checks every row against the real headers, and prints the row for a version that has none. */
#ifndef PATHTUNE_PYTHON_LAYOUTS_H
#define PATHTUNE_PYTHON_LAYOUTS_H

/* A field that a version lacks, or that is not read in it, is at 0. */
struct python_layout {
  int minor;  /* of the version 3.x */
  int header; /* the size of a PyObject, which is larger in a free-threaded build */
  struct {
    int frame;
    int cframe; /* The _PyCFrame of 3.10 to 3.12 lies on the C stack, and from 3.11 it has the frame. */
    int next, id;
  } thread;
  struct {
    int frame, previous;
  } cframe;
  struct {
    int code, previous, instruction;
    int owner; /* In 3.11 this is is_entry. */
    int copy;  /* tlbc_index: which copy of the bytecode a free-threaded build runs */
  } frame;
  struct {
    int name, file, first_line, line_table, bytecode, copies;
  } code;
  struct {
    int kind_shift; /* The kind's three bits in the state are followed by those for compact and ASCII. */
    int ascii, other; /* where the characters begin */
  } string;
};

static const struct python_layout python_layouts[] = {
    {9, 16, {24, 0, 0, 0}, {0, 0}, {32, 24, 104, 0, 0}, {112, 104, 40, 120, 0, 0}, {2, 48, 72}},
    {10, 16, {24, 48, 0, 0}, {0, 8}, {32, 24, 96, 0, 0}, {112, 104, 40, 120, 0, 0}, {2, 48, 72}},
    {11, 16, {0, 56, 0, 0}, {8, 16}, {32, 48, 56, 68, 0}, {128, 112, 72, 136, 184, 0}, {2, 48, 72}},
    {12, 16, {0, 56, 0, 0}, {0, 8}, {0, 8, 56, 70, 0}, {128, 112, 68, 136, 192, 0}, {2, 40, 56}},
    {13, 16, {72, 0, 0, 0}, {0, 0}, {0, 8, 56, 70, 0}, {128, 112, 68, 136, 200, 0}, {2, 40, 56}},
    {14, 16, {72, 0, 0, 0}, {0, 0}, {0, 8, 56, 74, 0}, {128, 112, 68, 136, 208, 0}, {2, 40, 56}},
    {15, 16, {72, 0, 8, 176}, {0, 0}, {0, 8, 56, 74, 0}, {128, 112, 68, 136, 208, 0}, {2, 40, 56}},
    {13, 32, {72, 0, 0, 0}, {0, 0}, {0, 8, 56, 70, 0}, {144, 128, 84, 152, 216, 0}, {2, 56, 72}},
    {14, 32, {72, 0, 0, 0}, {0, 0}, {0, 8, 56, 78, 72}, {144, 128, 84, 152, 232, 224}, {8, 56, 72}},
};

#endif
