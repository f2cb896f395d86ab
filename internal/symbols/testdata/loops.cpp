#include <algorithm>
#include <map>
#include <vector>
void work(int);
void count(std::vector<std::vector<int>> &rows, std::map<int, int> &seen) {
  work(1); // in 0
  for (auto &row : rows) {
    work(2); // in 7
    for (int x : row) {
      seen[x]++; // in 9
    }
    std::fill(row.begin(), row.end(), 7); // in 7
  }
  work(3); // in 0
}
