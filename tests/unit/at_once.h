// For the tests in *_race_test.cc, which also run under TSan. None may depend on who goes first.
#pragma once

#include <latch>
#include <thread>
#include <vector>

#include "base/function_ref.h"

namespace bromo {

inline constexpr int kRacers = 4;

// Runs `body(0)` to `body(count - 1)`, each on a thread of its own, and waits for them.
inline void at_once(int count, FunctionRef<void(int racer)> body) {
  std::latch start(count);
  std::vector<std::jthread> threads;
  for (int racer = 0; racer < count; racer++) {
    threads.emplace_back([&, racer] {
      start.arrive_and_wait();
      body(racer);
    });
  }
}

}  // namespace bromo
