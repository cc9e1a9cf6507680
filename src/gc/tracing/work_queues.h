// Work stealing. Each worker has a private stack, which costs no atomic instruction, and an offer
// that others may steal. It moves the older half of its stack there when someone is out of work.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "model/object.h"

namespace bromo::gc {

// Either one address in the heap, or a run of slots.
class Work {
 public:
  Work() = default;
  explicit Work(const void* address) : bits_(address_of(address) >> 2) {}
  explicit Work(std::span<CompressedRef> run) : Work(run.data()) {
    bits_ |= uint64_t{run.size()} << kCountShift;
  }

  bool is_run() const { return bits_ >> kCountShift != 0; }
  Address address() const { return bits_ << 2; }
  std::span<CompressedRef> run() const {
    return {pointer_at<CompressedRef>(address() % kHeapEnd), bits_ >> kCountShift};
  }

 private:
  static constexpr int kCountShift = 33;
  static_assert(kHeapEnd >> 2 == uint64_t{1} << kCountShift);

  uint64_t bits_;
};

class WorkStack {
 public:
  bool is_empty() const { return top_ == items_.get(); }
  size_t size() const { return top_ - items_.get(); }

  void push(Work work) {
    if (top_ == end_) [[unlikely]]
      grow();
    *top_++ = work;
  }
  Work pop() { return *--top_; }

  void push_all(std::span<const Work> items);
  void move_oldest(size_t count, std::vector<Work>& to);

 private:
  void grow();

  std::unique_ptr<Work[]> items_;
  Work* top_ = nullptr;
  Work* end_ = nullptr;
};

// Invariant: a worker that is not active has an empty offer. So no active worker means no work.
class WorkQueues {
 public:
  explicit WorkQueues(uint32_t worker_count) : offers_(worker_count) {}

  // Workers come and go: each calls `join`, and then `refill` until that fails, or else `leave`.
  void join() { active_++; }
  // Takes back the worker's own offer, or steals another's, or waits for one. False if all is done.
  bool refill(uint32_t worker, WorkStack& stack);
  // Puts the worker's offer back on its stack.
  void leave(uint32_t worker, WorkStack& stack);

  bool is_anyone_hungry() const { return hungry_.load(std::memory_order_relaxed) != 0; }
  void offer_half(uint32_t worker, WorkStack& stack);

 private:
  struct alignas(64) Offer {
    bool take(WorkStack& stack);

    std::atomic<bool> is_open = false;
    std::mutex mutex;
    std::vector<Work> items;
  };

  bool steal(uint32_t thief, WorkStack& stack);

  std::vector<Offer> offers_;
  alignas(64) std::atomic<uint32_t> active_ = 0;
  alignas(64) std::atomic<uint32_t> hungry_ = 0;
};

}  // namespace bromo::gc
