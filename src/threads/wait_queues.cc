#include "threads/wait_queues.h"

#include <array>
#include <unordered_map>

namespace bromo {

struct WaitQueues::Queue {
  bool is_empty() const { return first == nullptr; }

  Waiter* first = nullptr;
  Waiter* last = nullptr;
};

// For all the objects of one hash, which is seldom more than one.
struct WaitQueues::Lot {
  Queue waiting, entering, entering_unmounted;
};

struct WaitQueues::Stripe {
  using Lots = std::unordered_map<int32_t, Lot>;

  Lots& lots() {
    if (lazy_lots == nullptr) lazy_lots = new Lots;
    return *lazy_lots;
  }

  std::mutex mutex;
  Lots* lazy_lots = nullptr;  // Never freed, since daemon threads outlive static destructors.
};

WaitQueues::Stripe& WaitQueues::stripe_of(int32_t hash) {
  static constinit std::array<Stripe, 256> stripes;
  return stripes[hash % stripes.size()];
}

WaitQueues::WaitQueues(Object* object)
    : object_(object),
      hash_(header::hash_of(object->header().load())),
      lock_(stripe_of(hash_).mutex),
      lot_(stripe_of(hash_).lots()[hash_]) {}

WaitQueues::~WaitQueues() {
  if (lot_.waiting.is_empty() && lot_.entering.is_empty() && lot_.entering_unmounted.is_empty()) {
    stripe_of(hash_).lots().erase(hash_);
  }
}

WaitQueues::Queue& WaitQueues::queue_of(const Waiter& waiter) const {
  if (waiter.state == Waiter::State::kWaiting) return lot_.waiting;
  return waiter.is_unmounted() ? lot_.entering_unmounted : lot_.entering;
}

void WaitQueues::append(Waiter& waiter) {
  Queue& queue = queue_of(waiter);
  waiter.next = nullptr;
  waiter.previous = queue.last;
  (queue.last != nullptr ? queue.last->next : queue.first) = &waiter;
  queue.last = &waiter;
}

void WaitQueues::remove(Waiter& waiter) {
  Queue& queue = queue_of(waiter);
  (waiter.previous != nullptr ? waiter.previous->next : queue.first) = waiter.next;
  (waiter.next != nullptr ? waiter.next->previous : queue.last) = waiter.previous;
}

Waiter* WaitQueues::first_in(const Queue& queue) const {
  Waiter* waiter = queue.first;
  while (waiter != nullptr && waiter->object.get() != object_) waiter = waiter->next;
  return waiter;
}

Waiter* WaitQueues::first_waiting() const { return first_in(lot_.waiting); }
Waiter* WaitQueues::first_entering() const { return first_in(lot_.entering); }
Waiter* WaitQueues::first_entering_unmounted() const { return first_in(lot_.entering_unmounted); }

}  // namespace bromo
