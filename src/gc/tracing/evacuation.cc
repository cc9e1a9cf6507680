// An item of work is a slot that refers into the collected memory. A copied object's header says
// where it went; workers race to write that, and only the winner copies, so none reads a copy that
// another is making. A slot may be processed twice, which writes the same value twice.
#include "gc/tracing/evacuation.h"

#include <algorithm>
#include <cstring>
#include <numeric>

#include "base/options.h"
#include "gc/memory/role_map.h"
#include "gc/memory/slot_map.h"
#include "gc/stress.h"
#include "gc/tracing/copy_buffer.h"
#include "gc/tracing/gang.h"
#include "gc/tracing/roots.h"
#include "gc/tracing/tracer.h"

namespace bromo::gc {
namespace {

constexpr uint64_t kAnyForwarding = header::kForwarded | header::kSelfForwarded;
// How far before and after an object the prefetches reach.
constexpr size_t kNeighbourhood = 2 * kCacheLineSize;

uint64_t forwarding_to(Object* copy) {
  return uint64_t{to_number(compress(copy))} << 32 | header::kForwarded;
}

Object* forwardee(Object* object, uint64_t bits) {
  if ((bits & header::kForwarded) == 0) return object;
  return decompress(static_cast<CompressedRef>(bits >> 32));
}

// Most objects are small, and two overlapping moves copy them without a loop. An object of 8 bytes
// is only a header, which the caller writes.
[[gnu::always_inline]] inline void copy_bytes(const char* from, char* to, size_t size) {
  auto move_both_ends = [&](size_t width) {
    std::memcpy(to, from, width);
    std::memcpy(to + size - width, from + size - width, width);
  };
  if (size > 64) {
    std::memcpy(to, from, size);
  } else if (size > 32) {
    move_both_ends(32);
  } else if (size >= 16) {
    move_both_ends(16);
  }
}

// One worker.
template <Sharing kSharing>
class Evacuator : public Tracer<Evacuator<kSharing>> {
 public:
  Evacuator(WorkQueues& queues, uint32_t worker, const EvacuationPlan& plan, size_t refills)
      : Tracer<Evacuator>(queues, worker),
        survivors_(plan.survivors, refills),
        old_(plan.old, refills),
        plan_(plan),
        references_(plan.soft_policy) {}

  [[gnu::always_inline]] void visit(CompressedRef* slot) {
    Role role = role_map[*slot];
    if (role == Role::kCollected) {
      schedule(slot);
    } else if (role != Role::kOld) {
      remember(slot, role);
    }
  }

  void prefetch(Address slot) {
    auto* object = reinterpret_cast<char*>(load_reference(pointer_at<CompressedRef>(slot)));
    __builtin_prefetch(object, /*rw=*/1);
    __builtin_prefetch(object + kCacheLineSize);
  }
  void prefetch_more(Address slot) {
    auto* object = reinterpret_cast<char*>(load_reference(pointer_at<CompressedRef>(slot)));
    __builtin_prefetch(object - kCacheLineSize);
    __builtin_prefetch(object - 2 * kCacheLineSize);
  }

  [[gnu::always_inline]] void process(Address item) {
    auto* slot = pointer_at<CompressedRef>(item);
    Object* object = load_reference(slot);
    if (role_map[object] == Role::kCollected) object = forward(object);
    *slot = compress(object);
    if (role_map[object] != Role::kOld) card_table.dirty(item);
  }

  bool discover(Object* reference, const Class& cls) {
    Object* referent = load_reference(referent_slot(reference));
    return role_map[referent] == Role::kCollected && (referent->header() & kAnyForwarding) == 0 &&
           references_.add(reference, cls);
  }

  void visit_root(Object** slot) {
    Role& role = role_map[*slot];
    if (role == Role::kCollected) *slot = forward(*slot);
    if (role == Role::kLargeUnreached) role = Role::kLarge;
  }

  DiscoveredReferences& references() { return references_; }

  void finish(EvacuationResult& result) {
    survivors_.retire();
    old_.retire();
    slots_.flush();
    for (size_t age = 0; age < ages_.size(); age++) result.ages[age] += ages_[age];
    result.promoted_bytes += promoted_bytes_;
    result.bytes_surviving_again += bytes_surviving_again_;
    result.stranded.insert(result.stranded.end(), stranded_.begin(), stranded_.end());
    result.promoted.insert(result.promoted.end(), promoted_.begin(), promoted_.end());
    result.candidate_references.push_back(std::move(candidate_references_));
  }

 private:
  // A neighbour of the object that refers to it is copied at once, and so stays its neighbour.
  [[gnu::always_inline]] void schedule(CompressedRef* slot) {
    bool is_neighbour =
        address_of(decompress(*slot)) - origin_ + kNeighbourhood < 2 * kNeighbourhood;
    if (is_neighbour && !this->at_hand_.is_full()) return this->at_hand_.push(address_of(slot));
    this->stack_.push(Work(slot));
  }

  // For a slot whose target stays where it is, but may move or die in a later collection.
  void remember(CompressedRef* slot, Role target) {
    if (target == Role::kLargeUnreached) role_map[*slot] = Role::kLarge;
    if (needs_dirty_card(target)) {
      card_table.dirty(address_of(slot));
    } else if (!is_young(address_of(slot))) {
      candidate_references_.push_back({card_of(address_of(slot)), *slot});
    }
  }

  // Where the object is from now on. The first caller copies it, and scans the copy.
  [[gnu::always_inline]] Object* forward(Object* object) {
    uint64_t bits = object->header().load(std::memory_order_relaxed);
    if ((bits & kAnyForwarding) != 0) return forwardee(object, bits);
    const Class& cls = *header::class_of(bits);
    size_t size = size_of(object, cls);
    uint32_t age = (bits & header::kAgeMask) >> header::kAgeShift;
    Address place = stays_young(object, age) ? survivors_.allocate(size) : 0;
    bool is_promoted = place == 0;
    if (is_promoted) {
      place = old_.allocate(size);
      if (place == 0) return strand(object, bits);
    }

    auto* copy = pointer_at<Object>(place);
    if (!claim(object, bits, forwarding_to(copy))) {
      (is_promoted ? old_ : survivors_).undo({place, place + size});
      return forwardee(object, bits);
    }
    copy_bytes(reinterpret_cast<char*>(object), pointer_at<char>(place), size);
    bytes_surviving_again_ += age != 0 ? size : 0;
    if (is_promoted) {
      slots_.record(copy, cls, place);
      promoted_bytes_ += size;
      if (plan_.lists_promoted_objects) promoted_.push_back(copy);
    } else {
      if (age < kOldestAge) bits += uint64_t{1} << header::kAgeShift;
      ages_[std::min(age + 1, kOldestAge)] += size;
    }
    copy->header().store(bits, std::memory_order_relaxed);
    origin_ = address_of(object);
    this->scan(copy, cls);
    origin_ = 0;
    return copy;
  }

  bool stays_young(Object* object, uint32_t age) const {
    if (age >= plan_.tenuring_threshold) return false;
    if (plan_.old_ranges.empty()) return true;
    auto range = std::ranges::upper_bound(plan_.old_ranges, address_of(object), {}, &Range::end);
    return range == plan_.old_ranges.end() || !range->contains(address_of(object));
  }

  // On failure, `bits` becomes the winner's header.
  static bool claim(Object* object, uint64_t& bits, uint64_t forwarding) {
    if constexpr (kSharing == Sharing::kShared) {
      return object->header().compare_exchange_strong(bits, forwarding, std::memory_order_relaxed);
    }
    object->header().store(forwarding, std::memory_order_relaxed);
    return true;
  }

  // Leaves in place an object for which there is no room.
  [[gnu::noinline]] Object* strand(Object* object, uint64_t bits) {
    if (!claim(object, bits, bits | header::kSelfForwarded)) return forwardee(object, bits);
    stranded_.push_back(object);
    this->scan(object, *header::class_of(bits));
    return object;
  }

  Address origin_ = 0;  // Where the copy that is being scanned came from.
  CopyBuffer survivors_;
  CopyBuffer old_;
  SlotRecorder slots_{kSharing};
  const EvacuationPlan plan_;
  size_t promoted_bytes_ = 0;
  size_t bytes_surviving_again_ = 0;
  AgeTable ages_{};
  DiscoveredReferences references_;
  std::vector<Object*> stranded_;
  std::vector<Object*> promoted_;
  std::vector<CandidateReference> candidate_references_;
};

template <Sharing kSharing>
class Evacuation final : FinishedTrace {
 public:
  Evacuation(const WorldStopped& pause, const EvacuationPlan& plan)
      : pause_(pause),
        plan_(plan),
        gang_(plan.worker_count, plan, stress::refills_before_promotion_failure()) {}

  EvacuationResult run() {
    trace_from_roots_and_cards();
    process_references(gang_.discovered_references(), *this, root_slots());

    EvacuationResult result;
    for (Worker& worker : gang_.workers()) worker.finish(result);
    for (Object* object : result.stranded) object->header() &= ~header::kSelfForwarded;
    RootTable::forget_old_slots([](Object* object) { return needs_dirty_card(role_map[object]); });
    return result;
  }

 private:
  using Worker = Evacuator<kSharing>;

  RootTable::Slots root_slots() const {
    return plan_.old_ranges.empty() ? RootTable::Slots::kRecent : RootTable::Slots::kAll;
  }

  void trace_from_roots_and_cards() {
    TaskCounter tables(1);
    TaskCounter threads(pause_.threads().size());
    CardTasks cards(plan_.cards);
    gang_.trace([&](Worker& worker) {
      auto visit_root = [&](Object** slot) { worker.visit_root(slot); };
      size_t task = 0;
      if (tables.claim(task)) {
        for_each_global_root(root_slots(), visit_root);
        for_each_class_root(root_slots(), visit_root);
      }
      while (threads.claim(task)) pause_.threads()[task]->for_each_root(visit_root);
      while (cards.visit_next([&](CompressedRef* slot) { worker.visit(slot); })) worker.drain();
    });
  }

  Object* survivor(Object* object) override {
    Role& role = role_map[object];
    if (role == Role::kLargeUnreached) role = Role::kLarge;
    if (role != Role::kCollected) return object;
    uint64_t bits = object->header().load(std::memory_order_relaxed);
    return (bits & kAnyForwarding) != 0 ? forwardee(object, bits) : nullptr;
  }

  void trace_from(std::span<CompressedRef* const> slots) override { gang_.trace_from(slots); }

  const WorldStopped& pause_;
  const EvacuationPlan& plan_;
  Gang<Worker> gang_;
};

}  // namespace

size_t EvacuationResult::survivor_bytes() const {
  return std::accumulate(ages.begin(), ages.end(), size_t{0});
}

EvacuationResult evacuate(const WorldStopped& pause, const EvacuationPlan& plan) {
  if (plan.worker_count == 1) return Evacuation<Sharing::kAlone>(pause, plan).run();
  return Evacuation<Sharing::kShared>(pause, plan).run();
}

}  // namespace bromo::gc
