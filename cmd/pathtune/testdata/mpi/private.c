/* Brings an OpenMP runtime that the rest of the program cannot see. */
int count_threads(void) {
  int count = 0;
#pragma omp parallel num_threads(3)
  {
#pragma omp critical
    count++;
#pragma omp barrier
  }
  return count;
}
