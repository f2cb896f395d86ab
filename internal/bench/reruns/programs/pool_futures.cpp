// Workers run packaged tasks. The main thread submits a frame's tiles, and collects their futures before the next frame.
#include "work.h"
#include <condition_variable>
#include <deque>
#include <future>
#include <mutex>
#include <thread>
#include <vector>
extern "C" { JOB(shade) JOB(refract) JOB(compose) }

static std::mutex mutex;
static std::condition_variable filled;
static std::deque<std::packaged_task<void()>> tasks; // An empty task tells a worker to stop.

static void push(std::packaged_task<void()> task) {
  std::lock_guard<std::mutex> lock(mutex);
  tasks.push_back(std::move(task));
  filled.notify_all();
}

static std::packaged_task<void()> pop() {
  std::unique_lock<std::mutex> lock(mutex);
  while (tasks.empty()) filled.wait(lock);
  auto task = std::move(tasks.front());
  tasks.pop_front();
  return task;
}

static void serve() {
  for (auto task = pop(); task.valid(); task = pop()) task();
}

int main(int argc, char **argv) {
  begin(&argc, &argv);
  std::vector<std::thread> workers;
  for (int i = 0; i < threads(); i++) workers.emplace_back(serve);

  for (int frame = 0; frame < 3; frame++) {
    std::vector<std::future<void>> tiles;
    for (int i = 0; i < 40; i++) {
      std::packaged_task<void()> task([i] { i == 1 ? refract(140) : shade(10 * size_of(i)); });
      tiles.push_back(task.get_future());
      push(std::move(task));
    }
    for (auto &tile : tiles) tile.get();
    compose(15);
  }

  for (int i = 0; i < threads(); i++) push({});
  for (auto &worker : workers) worker.join();
  return end();
}
