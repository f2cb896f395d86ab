volatile double sink;
void regions(int n, double *a) {
#pragma omp parallel for
  for (int i = 0; i < n; i++)
    a[i] *= 3;
#pragma omp parallel
  {
    sink = 1;
#pragma omp task
    {
      sink = 2;
    }
  }
}
