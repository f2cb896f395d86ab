/* Many tiny OpenMP tasks: grain SHAPE TASKS MICROSECONDS. It prints its own time in seconds.
 * FASTER is the share to take off the function `odd`, which has half the work. */
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define STEPS_PER_MICROSECOND 400 /* about, since each needs the one before */
#define CHAINS 16
#define WIDTH 1000

#define KERNEL(name, addend)                                       \
  __attribute__((noinline)) void name(long steps) {                \
    double x = 1;                                                  \
    for (long i = 0; i < steps; i++) x = x * 0.999999 + (addend);  \
    volatile double result __attribute__((unused)) = x;            \
  }
KERNEL(even, 2e-6)
KERNEL(odd, 3e-6)

static long even_steps, odd_steps;
static char chain[CHAINS], row[2][WIDTH + 1];

static void work(long number) { number % 2 ? odd(odd_steps) : even(even_steps); }

static void independent(long tasks) {
  for (long i = 0; i < tasks; i++) {
#pragma omp task
    work(i);
  }
}

static void chains(long tasks) {
  for (long i = 0; i < tasks; i++) {
#pragma omp task depend(inout : chain[i / 2 % CHAINS])
    work(i);
  }
}

static void stencil(long tasks) {
  for (long i = 0; i < tasks; i++) {
    long step = i / WIDTH % 2, x = i % WIDTH;
#pragma omp task depend(in : row[step][x], row[step][x + 1]) depend(out : row[1 - step][x])
    work(i);
  }
}

/* It makes about two tasks for each leaf, so a leaf works twice. */
static void tree(long tasks) {
  if (tasks <= 2) return work(0), work(1);
#pragma omp task
  tree(tasks / 4 * 2);
#pragma omp task
  tree(tasks - tasks / 4 * 2);
#pragma omp taskwait
}

int main(int argc, char **argv) {
  if (argc != 4) return fputs("usage: grain independent|chains|stencil|tree TASKS MICROSECONDS\n", stderr), 2;
  long tasks = atol(argv[2]);
  even_steps = (long)(atof(argv[3]) * STEPS_PER_MICROSECOND);
  odd_steps = (long)(even_steps * (1 - (getenv("FASTER") ? atof(getenv("FASTER")) : 0)));
  double began = omp_get_wtime();
#pragma omp parallel
#pragma omp single
  {
    if (strcmp(argv[1], "independent") == 0) independent(tasks);
    if (strcmp(argv[1], "chains") == 0) chains(tasks);
    if (strcmp(argv[1], "stencil") == 0) stencil(tasks);
    if (strcmp(argv[1], "tree") == 0) tree(tasks);
  }
  printf("%.6f\n", omp_get_wtime() - began);
}
