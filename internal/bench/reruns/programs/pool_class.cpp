// A class that runs functions on some std::threads. A few jobs are heavy, and the other workers take over the rest meanwhile.
#include "work.h"
#include <condition_variable>
#include <functional>
#include <mutex>
#include <queue>
#include <thread>
#include <vector>
extern "C" { JOB(thumbnail) JOB(transcode) }

class ThreadPool {
 public:
  explicit ThreadPool(int count) {
    for (int i = 0; i < count; i++) workers.emplace_back([this] { serve(); });
  }

  ~ThreadPool() {
    {
      std::lock_guard<std::mutex> lock(mutex);
      is_stopping = true;
    }
    changed.notify_all();
    for (auto &worker : workers) worker.join();
  }

  void submit(std::function<void()> job) {
    {
      std::lock_guard<std::mutex> lock(mutex);
      jobs.push(std::move(job));
    }
    changed.notify_one();
  }

 private:
  void serve() {
    for (;;) {
      std::unique_lock<std::mutex> lock(mutex);
      changed.wait(lock, [this] { return is_stopping || !jobs.empty(); });
      if (jobs.empty()) return;
      auto job = std::move(jobs.front());
      jobs.pop();
      lock.unlock();
      job();
    }
  }

  std::mutex mutex;
  std::condition_variable changed;
  std::queue<std::function<void()>> jobs;
  std::vector<std::thread> workers;
  bool is_stopping = false;
};

int main(int argc, char **argv) {
  begin(&argc, &argv);
  {
    ThreadPool pool(threads());
    for (int i = 0; i < 150; i++) pool.submit([i] { i == 3 || i == 30 ? transcode(300) : thumbnail(10 * size_of(i)); });
  }
  return end();
}
