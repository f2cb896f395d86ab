// Each generation is submitted job by job, and the main thread waits until the pool is idle. One condition serves both.
#include "work.h"
#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>
#include <vector>
extern "C" { JOB(score) JOB(simulate) JOB(breed) }

static std::mutex mutex;
static std::condition_variable changed;
static std::deque<int> candidates;
static int unscored;
static bool is_stopping;

static bool take(int &candidate) {
  std::unique_lock<std::mutex> lock(mutex);
  changed.wait(lock, [] { return is_stopping || !candidates.empty(); });
  if (candidates.empty()) return false;
  candidate = candidates.front();
  candidates.pop_front();
  return true;
}

static void serve() {
  int candidate;
  while (take(candidate)) {
    candidate == 2 ? simulate(90) : score(8 * size_of(candidate));
    std::lock_guard<std::mutex> lock(mutex);
    unscored--;
    changed.notify_all();
  }
}

int main(int argc, char **argv) {
  begin(&argc, &argv);
  std::vector<std::thread> workers;
  for (int i = 0; i < threads(); i++) workers.emplace_back(serve);

  for (int generation = 0; generation < 4; generation++) {
    breed(15);
    for (int i = 0; i < 36; i++) {
      std::lock_guard<std::mutex> lock(mutex);
      candidates.push_back(i);
      unscored++;
      changed.notify_all();
    }
    std::unique_lock<std::mutex> lock(mutex);
    changed.wait(lock, [] { return unscored == 0; });
  }

  {
    std::lock_guard<std::mutex> lock(mutex);
    is_stopping = true;
  }
  changed.notify_all();
  for (auto &worker : workers) worker.join();
  return end();
}
