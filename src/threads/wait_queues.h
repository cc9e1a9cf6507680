// The threads that wait for locks: a parking lot (Pizlo, "Locking in WebKit", 2016), keyed by
// identity hash since objects move. No operation takes longer for there being many waiters.
#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>

#include "threads/thread.h"

namespace bromo {

struct Waiter {
  enum class State : uint8_t { kWaiting, kEntering, kWoken };

  bool is_unmounted() const { return thread == nullptr; }

  Thread* thread;  // Null for a virtual thread that has left its carrier.
  Handle<> object;
  Handle<> virtual_thread;
  std::atomic<State> state = State::kEntering;
  bool was_notified = false;
  bool others_remain = false;
  Waiter* next = nullptr;
  Waiter* previous = nullptr;
};

// Locks the queues of one object, which has its hash. Never hold it across a safepoint.
class WaitQueues {
 public:
  explicit WaitQueues(Object* object);
  ~WaitQueues();
  WaitQueues(const WaitQueues&) = delete;
  WaitQueues& operator=(const WaitQueues&) = delete;

  // A waiter's state says which queue it is in, and changes only while it is in none.
  void append(Waiter& waiter);
  void remove(Waiter& waiter);

  // The one that has waited longest, or null.
  Waiter* first_waiting() const;
  Waiter* first_entering() const;
  Waiter* first_entering_unmounted() const;

 private:
  struct Queue;
  struct Lot;
  struct Stripe;

  static Stripe& stripe_of(int32_t hash);
  Queue& queue_of(const Waiter& waiter) const;
  Waiter* first_in(const Queue& queue) const;

  Object* object_;
  int32_t hash_;
  std::lock_guard<std::mutex> lock_;
  Lot& lot_;
};

}  // namespace bromo
