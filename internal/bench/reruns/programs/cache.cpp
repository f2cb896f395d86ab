// Readers share a table that one thread refreshes.
#include "work.h"

#include <mutex>
#include <shared_mutex>
#include <thread>
#include <vector>

extern "C" {
JOB(parse) JOB(look_up) JOB(download) JOB(refresh)
}

static std::shared_mutex table;

static void answer(int reader) {
  for (int query = 0; query < 12; query++) {
    parse(24 * size_of(100 * reader + query));
    std::shared_lock reading(table);
    look_up(6);
  }
}

static void keep_fresh() {
  for (int round = 0; round < 8; round++) {
    download(40);
    std::unique_lock writing(table);
    refresh(18);
  }
}

int main(int argc, char **argv) {
  begin(&argc, &argv);
  std::vector<std::thread> all;
  all.emplace_back(keep_fresh);
  for (int reader = 1; reader < threads(); reader++) all.emplace_back(answer, reader);
  for (auto &thread : all) thread.join();
  return end();
}
