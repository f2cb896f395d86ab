void work(int, int);
void nest(int n) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < i; j++) work(i, j);
}
