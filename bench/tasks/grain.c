/* Many tiny OpenMP tasks: grain SHAPE TASKS STEPS. It prints its own time in seconds.
 * Without arguments it prints how many steps take a microsecond on this machine.
 * FASTER is the share to take off the function `odd`, which has half the work. */
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define STEPS_TO_TIME 200000000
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

static int print_steps_per_microsecond(void) {
  double began = omp_get_wtime();
  even(STEPS_TO_TIME);
  return printf("%.0f\n", STEPS_TO_TIME / (1e6 * (omp_get_wtime() - began))) < 0;
}

int main(int argc, char **argv) {
  if (argc == 1) return print_steps_per_microsecond();
  if (argc != 4) return fputs("usage: grain independent|chains|stencil|tree TASKS STEPS\n", stderr), 2;
  long tasks = atol(argv[2]);
  even_steps = atol(argv[3]);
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
