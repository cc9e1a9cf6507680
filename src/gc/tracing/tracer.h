// The loop that evacuation and marking share. Tracing waits mostly for memory, so items pass from
// the stack through a short queue: each is prefetched on the way in, and processed on the way out.
// Paper: Garner, Blackburn and Frampton, "Effective Prefetch for Mark-Sweep Garbage Collection".
//
// `Self` supplies, without virtual calls:
//   void visit(CompressedRef* slot)     pushes an item for the slot, if it needs one, on the stack
//                                       or, if its memory is in the cache, on `at_hand_`
//   void prefetch(Address item)
//   void prefetch_more(Address item)    halfway through the queue, when the first has arrived
//   void process(Address item)          typically ends in `scan`
//   bool discover(Object* reference, const Class&)   true if the referent is not to be visited
#pragma once

#include <cstdint>
#include <span>

#include "gc/memory/object_slots.h"
#include "gc/tracing/prefetch_queue.h"
#include "gc/tracing/work_queues.h"

namespace bromo::gc {

template <typename Self>
class alignas(64) Tracer {
 public:
  Tracer(WorkQueues& queues, uint32_t worker) : queues_(queues), worker_(worker) {}

  WorkStack& stack() { return stack_; }

  // Empties this worker's own stack. False if that would take more than about `steps` items.
  bool drain(size_t steps = SIZE_MAX) {
    Queue queue;
    size_t ready = 0;  // How many in the queue have had both prefetches.
    for (size_t step = 0;; step++) {
      if (at_hand_.is_empty()) {
        while (!queue.is_full() && step < steps && !stack_.is_empty()) step += take_work(queue);
        if (queue.is_empty()) return stack_.is_empty();
        while (ready <= queue.size() / 2) self().prefetch_more(queue[ready++]);
        ready--;
      }
      self().process(at_hand_.is_empty() ? queue.pop() : at_hand_.pop());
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
  using Queue = PrefetchQueue<Address, 32>;

  [[gnu::always_inline]] void scan(Object* object, const Class& cls) {
    for_each_field(object, cls, [&](CompressedRef* slot) { self().visit(slot); });
    if (cls.kind != ObjectKind::kPlain && cls.kind != ObjectKind::kPrimitiveArray) {
      scan_special(object, cls);
    }
  }

  WorkQueues& queues_;
  const uint32_t worker_;
  WorkStack stack_;
  Queue at_hand_;  // These go first, and need no prefetch.

 private:
  static constexpr size_t kLongestRun = 256;
  static constexpr size_t kWorthSharing = 8;

  Self& self() { return static_cast<Self&>(*this); }

  // Moves one item from the stack to the queue. Returns the steps that it took instead, if any.
  [[gnu::always_inline]] size_t take_work(Queue& queue) {
    Work work = stack_.pop();
    if (work.is_run()) [[unlikely]] {
      visit_run(work.run());
      return kLongestRun;
    }
    self().prefetch(work.address());
    queue.push(work.address());
    return 0;
  }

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
