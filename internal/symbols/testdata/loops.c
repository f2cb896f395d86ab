// A comment says which loop each line is in: "in N", or "in 0" for none.
void work(int), fail(void) __attribute__((cold));
static inline __attribute__((always_inline)) double dot(int n, const double *a, const double *b) {
  double sum = 0;
  for (int k = 0; k < n; k++)
    sum += a[k] * b[k]; // in 5
  return sum;
}
void multiply(int n, double *restrict c, const double *a, const double *b) {
  work(1); // in 0
  for (int i = 0; i < n; i++) {
    work(i); // in 11
    for (int j = 0; j < n; j++) {
      c[j] += a[j] * b[i]; // in 13
    }
    c[i] = dot(n, a, b); // in 11
  }
  work(2); // in 0
}
int search(int n, const int *a) {
  if (__builtin_expect(n < 0, 0))
    fail(); // in 0
  work(3); // in 0
  while (n > 1) {
    if (a[n] == 7) break;
    switch (a[n]) {
    case 0: work(n); break; // in 24
    case 1: n -= a[2]; break; // in 24
    case 2: n /= a[3]; break;
    case 3: n >>= a[4]; break;
    case 4: fail(); break; // in 24
    }
    n -= a[n - 1]; // in 24
  }
  return n;
}
