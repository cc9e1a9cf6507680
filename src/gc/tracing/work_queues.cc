#include "gc/tracing/work_queues.h"

#include <algorithm>

#include "gc/tracing/workers.h"

namespace bromo::gc {
namespace {

constexpr size_t kFirstCapacity = 2048;
// Bounds the time that a worker spends on making an offer.
constexpr size_t kLargestOffer = 4096;

}  // namespace

void WorkStack::grow() {
  size_t count = size();
  size_t capacity = std::max(2 * count, kFirstCapacity);
  auto larger = std::make_unique_for_overwrite<Work[]>(capacity);
  std::copy_n(items_.get(), count, larger.get());
  items_ = std::move(larger);
  top_ = items_.get() + count;
  end_ = items_.get() + capacity;
}

void WorkStack::push_all(std::span<const Work> items) {
  for (Work work : items) push(work);
}

// The newest items fill the gap.
void WorkStack::move_oldest(size_t count, std::vector<Work>& to) {
  to.insert(to.end(), items_.get(), items_.get() + count);
  size_t moved = std::min(count, size() - count);
  std::copy_n(top_ - moved, moved, items_.get());
  top_ -= count;
}

bool WorkQueues::Offer::take(WorkStack& stack) {
  if (!is_open.load()) return false;
  std::scoped_lock lock(mutex);
  stack.push_all(items);
  items.clear();
  return is_open.exchange(false);
}

void WorkQueues::offer_half(uint32_t worker, WorkStack& stack) {
  Offer& offer = offers_[worker];
  if (offer.is_open.load(std::memory_order_relaxed)) return;
  std::scoped_lock lock(offer.mutex);
  stack.move_oldest(std::min(stack.size() / 2, kLargestOffer), offer.items);
  offer.is_open = true;
}

bool WorkQueues::refill(uint32_t worker, WorkStack& stack) {
  if (offers_[worker].take(stack)) return true;
  active_--;
  hungry_++;
  bool has_work = false;
  for (uint32_t attempts = 0; active_.load() != 0; back_off(attempts)) {
    has_work = steal(worker, stack);
    if (has_work) break;
  }
  hungry_--;
  return has_work;
}

bool WorkQueues::steal(uint32_t thief, WorkStack& stack) {
  for (size_t i = 1; i < offers_.size(); i++) {
    Offer& offer = offers_[(thief + i) % offers_.size()];
    if (!offer.is_open.load()) continue;
    active_++;
    if (offer.take(stack)) return true;
    active_--;
  }
  return false;
}

void WorkQueues::leave(uint32_t worker, WorkStack& stack) {
  offers_[worker].take(stack);
  active_--;
}

}  // namespace bromo::gc
