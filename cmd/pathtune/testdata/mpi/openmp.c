/* Runs a kernel in the way that it is told, after a serial part of a tenth of that. */
#include <mpi.h>
#include <omp.h>
#include <stdio.h>
#include <string.h>
__attribute__((noinline)) void kernel(long n) {
  volatile double x = 0;
  for (long i = 0; i < n; i++) x += i;
}
__attribute__((noinline)) void serial(long n) {
  volatile double x = 1;
  for (long i = 0; i < n; i++) x += 2 * i;
}
int main(int c, char** v) {
  int p;
  MPI_Init_thread(&c, &v, MPI_THREAD_MULTIPLE, &p);
  long s = 0;
  serial(12000000);
  if (!strcmp(v[1], "dynamic")) {
#pragma omp parallel for num_threads(2) schedule(dynamic)
    for (int i = 0; i < 40; i++) kernel(3000000);
  } else if (!strcmp(v[1], "runtime")) {
#pragma omp parallel for num_threads(2) schedule(runtime)
    for (int i = 0; i < 40; i++) kernel(3000000);
  } else if (!strcmp(v[1], "taskloop")) {
#pragma omp parallel num_threads(2)
#pragma omp single
#pragma omp taskloop num_tasks(40)
    for (int i = 0; i < 40; i++) kernel(3000000);
  } else if (!strcmp(v[1], "task")) {
#pragma omp parallel num_threads(2)
#pragma omp single
    for (int i = 0; i < 40; i++) {
#pragma omp task
      kernel(3000000);
    }
  }
  return MPI_Finalize();
}
