#include <gtest/gtest.h>

#include <array>
#include <atomic>
#include <deque>

#include "at_once.h"
#include "threads/parker.h"
#include "threads/wait_queues.h"

namespace bromo {
namespace {

// Only the permit guards the count.
TEST(Parker, APermitGoesRoundARingAndIsNeverLost) {
  constexpr int kRounds = 100;
  std::array<Parker, kRacers> parkers;
  int count = 0;
  parkers[0].unpark();
  at_once(kRacers, [&](int racer) {
    for (int round = 0; round < kRounds; round++) {
      parkers[racer].park();
      EXPECT_EQ(count++, round * kRacers + racer);
      parkers[(racer + 1) % kRacers].unpark();
    }
  });
}

// All that the queues read of an object is its header.
struct HashedObject {
  explicit HashedObject(uint64_t hash) : bits(hash << header::kHashShift) {}

  std::atomic<uint64_t> bits;
  Object* object = reinterpret_cast<Object*>(&bits);
};

// Two of the objects have one hash, and the third's differs only above the bits of its stripe.
TEST(WaitQueues, EachObjectKeepsItsOwnWaitersInOrderOfArrival) {
  constexpr size_t kEach = 300;
  std::array objects{HashedObject(7), HashedObject(7), HashedObject(7 + (1 << 20))};
  std::array<std::deque<Waiter*>, objects.size()> arrivals;  // Guarded by the queues' locks.
  std::array<std::array<Waiter, kEach>, kRacers> waiters{};
  at_once(kRacers, [&](int racer) {
    for (size_t i = 0; i < kEach; i++) {
      HashedObject& target = objects[i % objects.size()];
      std::deque<Waiter*>& expected = arrivals[i % objects.size()];
      Waiter& waiter = waiters[racer][i];
      waiter.object = Handle<>(&target.object);
      waiter.state = Waiter::State::kWaiting;
      {
        WaitQueues queues(target.object);
        queues.append(waiter);
        expected.push_back(&waiter);
      }
      WaitQueues queues(target.object);
      ASSERT_EQ(queues.first_waiting(), expected.front());
      queues.remove(*expected.front());
      expected.pop_front();
    }
  });
  for (HashedObject& each : objects) EXPECT_EQ(WaitQueues(each.object).first_waiting(), nullptr);
}

}  // namespace
}  // namespace bromo
