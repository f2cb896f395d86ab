// Machine code does not show where these loops begin.
void work(int);
void hidden(int n, double *a) {
  for (int step = 0; step < n; step++) {
#pragma omp parallel for
    for (int i = 0; i < n; i++) {
      work(i); // in 6
      a[i] *= 3; // in 6
    }
#pragma omp parallel
    work(1); // in 0
  }
  do {
    work(2); // in 13
  } while (a[--n] > 0);
  for (int k = 0; k < 2; k++)
    work(k); // in 16
}
