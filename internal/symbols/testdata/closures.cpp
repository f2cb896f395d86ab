#include <algorithm>
#include <functional>
#include <vector>
volatile int sink;
void visit(std::vector<int> &v) {
  std::for_each(v.begin(), v.end(), [](int x) {
    sink = x;
  });
}
std::function<void()> later() {
  return [] {
    sink = 2;
  };
}
int largest(std::vector<int> &v) {
  return *std::max_element(v.begin(), v.end());
}
