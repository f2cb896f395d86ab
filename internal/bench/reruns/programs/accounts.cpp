// Threads check some payments, and move each between two of three accounts, which std::scoped_lock takes in any order.
#include "work.h"

#include <mutex>
#include <thread>
#include <vector>

extern "C" {
JOB(check_payment) JOB(move_money)
}

static std::mutex accounts[3];

static void pay(int clerk) {
  for (int payment = 0; payment < 10; payment++) {
    check_payment(60 * size_of(100 * clerk + payment));
    std::scoped_lock both(accounts[(clerk + payment) % 3], accounts[(clerk + payment + 1) % 3]);
    move_money(11);
  }
}

int main(int argc, char **argv) {
  begin(&argc, &argv);
  std::vector<std::thread> clerks;
  for (int clerk = 0; clerk < threads(); clerk++) clerks.emplace_back(pay, clerk);
  for (auto &clerk : clerks) clerk.join();
  return end();
}
