// A reader, several workers and a writer, with a short queue between each two. The slowest stage holds the others back.
#include "work.h"
#include <condition_variable>
#include <mutex>
#include <optional>
#include <queue>
#include <thread>
#include <vector>
extern "C" { JOB(decode) JOB(filter) JOB(restore) JOB(store) }

class Channel {
 public:
  void put(int item) {
    std::unique_lock<std::mutex> lock(mutex);
    has_room.wait(lock, [this] { return items.size() < 4; });
    items.push(item);
    lock.unlock();
    has_items.notify_one();
  }

  std::optional<int> get() {
    std::unique_lock<std::mutex> lock(mutex);
    has_items.wait(lock, [this] { return is_closed || !items.empty(); });
    if (items.empty()) return std::nullopt;
    int item = items.front();
    items.pop();
    has_room.notify_one();
    return item;
  }

  void close() {
    std::lock_guard<std::mutex> lock(mutex);
    is_closed = true;
    has_items.notify_all();
  }

 private:
  std::mutex mutex;
  std::condition_variable has_room, has_items;
  std::queue<int> items;
  bool is_closed = false;
};

int main(int argc, char **argv) {
  begin(&argc, &argv);
  Channel decoded, filtered;
  std::vector<std::thread> workers;
  for (int i = 0; i < threads(); i++)
    workers.emplace_back([&] {
      while (auto frame = decoded.get()) {
        *frame % 40 == 4 ? restore(200) : filter(18 * size_of(*frame));
        filtered.put(*frame);
      }
    });
  std::thread writer([&] {
    while (auto frame = filtered.get()) store(4 * size_of(*frame));
  });

  for (int frame = 0; frame < 80; frame++) {
    decode(5 * size_of(frame));
    decoded.put(frame);
  }
  decoded.close();
  for (auto &worker : workers) worker.join();
  filtered.close();
  writer.join();
  return end();
}
