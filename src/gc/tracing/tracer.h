// The loop that evacuation and marking share. Tracing waits mostly for memory, so items pass from
// the stack through a short queue: each is prefetched on the way in, and processed on the way out.
// Paper: Garner, Blackburn and Frampton, "Effective Prefetch for Mark-Sweep Garbage Collection".
//
// `Self` supplies, without virtual calls:
//   void visit(CompressedRef* slot)     pushes an item for the slot, if it needs one
//   void prefetch(Address item)
//   void process(Address item)          typically ends in `scan`
//   bool discover(Object* reference, const Class&)   true if the referent is not to be visited
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "gc/memory/object_slots.h"
#include "gc/tracing/work_queues.h"

namespace bromo::gc {

template <typename Self>
class alignas(64) Tracer {
 public:
  Tracer(WorkQueues& queues, uint32_t worker) : queues_(queues), worker_(worker) {}

  WorkStack& stack() { return stack_; }

  // Empties this worker's own stack. False if that would take more than about `steps` items.
  bool drain(size_t steps = SIZE_MAX) {
    std::array<Address, kQueueSize> queue;
    size_t head = 0;
    size_t tail = 0;
    while (true) {
      while (tail - head < kQueueSize && tail < steps && !stack_.is_empty()) {
        Work work = stack_.pop();
        if (work.is_run()) [[unlikely]] {
          visit_run(work.run());
          steps -= std::min(steps, kLongestRun);
        } else {
          self().prefetch(work.address());
          queue[tail++ % kQueueSize] = work.address();
        }
      }
      if (head == tail) return stack_.is_empty();
      self().process(queue[head++ % kQueueSize]);
      if (queues_.is_anyone_hungry() && stack_.size() >= kWorthSharing) [[unlikely]]
        queues_.offer_half(worker_, stack_);
    }
  }

  // For a worker that has joined: helps until no worker has anything left.
  void drain_and_steal() {
    do {
      drain();
    } while (queues_.refill(worker_, stack_));
  }

 protected:
  [[gnu::always_inline]] void scan(Object* object, const Class& cls) {
    for_each_field(object, cls, [&](CompressedRef* slot) { self().visit(slot); });
    if (cls.kind != ObjectKind::kPlain && cls.kind != ObjectKind::kPrimitiveArray) {
      scan_special(object, cls);
    }
  }

  WorkQueues& queues_;
  const uint32_t worker_;
  WorkStack stack_;

 private:
  static constexpr size_t kQueueSize = 16;
  static constexpr size_t kLongestRun = 256;
  static constexpr size_t kWorthSharing = 8;

  Self& self() { return static_cast<Self&>(*this); }

  void scan_special(Object* object, const Class& cls) {
    if (!is_reference(cls)) return visit_run(slot_run(object, cls));
    self().visit(discovered_slot(object));
    if (!self().discover(object, cls)) self().visit(referent_slot(object));
  }

  // Halving leaves large pieces at the bottom of the stack, where they are stolen first.
  void visit_run(std::span<CompressedRef> run) {
    while (run.size() > kLongestRun) {
      stack_.push(Work(run.subspan(run.size() / 2)));
      run = run.first(run.size() / 2);
    }
    // Backwards, so that the elements come off the stack in order.
    for (size_t i = run.size(); i-- > 0;) self().visit(&run[i]);
  }
};

}  // namespace bromo::gc
