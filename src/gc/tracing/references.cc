#include "gc/tracing/references.h"

#include <algorithm>
#include <atomic>

#include "base/log.h"
#include "base/options.h"
#include "base/uptime.h"
#include "gc/barrier.h"
#include "gc/memory/card_table.h"
#include "gc/memory/object_slots.h"
#include "gc/memory/role_map.h"

namespace bromo::gc {
namespace {

constexpr int64_t kNanosPerMilli = 1'000'000;

// The uptime at the last collection, in milliseconds: what SoftReference.get stamps a use with.
int64_t soft_clock = 0;

// Written in pauses, and by running threads that take the list.
Object* pending_head = nullptr;
std::atomic<uint32_t> has_pending = 0;

void write(CompressedRef* slot, Object* value) {
  *slot = compress(value);
  if (role_map[value] != Role::kOld) card_table.dirty(address_of(slot));
}

class ReferenceProcessor {
 public:
  ReferenceProcessor(std::span<DiscoveredReferences* const> discovered, FinishedTrace& trace)
      : discovered_(discovered), trace_(trace) {}

  size_t clear(ObjectKind kind) {
    return enqueue_dead(
        kind, [](Object* reference) { *referent_slot(reference) = CompressedRef::kNull; });
  }

  // The finaliser needs its object, so the referent stays and `next` says that it has had its turn.
  // All are judged before any is kept, so objects that only reach each other are finalised
  // together.
  size_t resurrect_finalizable() {
    std::vector<CompressedRef*> referents;
    enqueue_dead(ObjectKind::kFinalReference, [&](Object* reference) {
      write(slot_at(reference, reference_layout.next), reference);
      referents.push_back(referent_slot(reference));
    });
    if (!referents.empty()) trace_.trace_from(referents);
    return referents.size();
  }

 private:
  size_t enqueue_dead(ObjectKind kind, FunctionRef<void(Object*)> deactivate) {
    size_t count = 0;
    for (DiscoveredReferences* lists : discovered_) {
      for (Object* reference : lists->of_kind(kind)) {
        // During concurrent marking the program may have cleared it.
        Object* referent = load_reference(referent_slot(reference));
        if (referent == nullptr) continue;
        if (Object* survivor = trace_.survivor(referent)) {
          write(referent_slot(reference), survivor);
          continue;
        }
        deactivate(reference);
        write(discovered_slot(reference), std::exchange(pending_head, reference));
        count++;
      }
    }
    return count;
  }

  std::span<DiscoveredReferences* const> discovered_;
  FinishedTrace& trace_;
};

}  // namespace

SoftPolicy SoftPolicy::by_age(size_t free_bytes) {
  uint64_t per_megabyte = std::min<uint64_t>(options().soft_ref_lru_policy_ms_per_mb, INT32_MAX);
  return SoftPolicy(soft_clock - static_cast<int64_t>(free_bytes / kMB * per_megabyte));
}

bool SoftPolicy::keeps(Object* reference) const {
  return reference->field<int64_t>(reference_layout.soft_timestamp) >= oldest_kept_;
}

bool DiscoveredReferences::add(Object* reference, const Class& cls) {
  if (is_closed_) return false;
  if (cls.kind == ObjectKind::kSoftReference && soft_policy_.keeps(reference)) {
    has_kept_soft_reference_ = true;
    return false;
  }
  if (cls.kind == ObjectKind::kFinalReference &&
      *slot_at(reference, reference_layout.next) != CompressedRef::kNull) {
    return false;
  }
  of_kind(cls.kind).push_back(reference);
  return true;
}

void process_references(std::span<DiscoveredReferences* const> discovered, FinishedTrace& trace,
                        RootTable::Slots weak_slots) {
  for (DiscoveredReferences* lists : discovered) lists->close();
  ReferenceProcessor processor(discovered, trace);
  size_t soft = processor.clear(ObjectKind::kSoftReference);
  size_t weak = processor.clear(ObjectKind::kWeakReference);
  size_t finalizable = processor.resurrect_finalizable();
  size_t phantom = processor.clear(ObjectKind::kPhantomReference);
  RootTable::for_each_of(RootTable::Strength::kWeak, weak_slots,
                         [&](Object** slot) { *slot = trace.survivor(*slot); });
  log<LogLevel::kDebug>(LogTag::kGcRef, "Enqueued: Soft: {} Weak: {} Final: {} Phantom: {}", soft,
                        weak, finalizable, phantom);
  if (pending_head != nullptr && has_pending.exchange(1) == 0) os::futex_wake(has_pending);
}

void advance_soft_reference_clock() {
  Class* cls = reference_layout.soft_reference_class;
  if (cls == nullptr || cls->mirror_slot == nullptr) return;
  soft_clock = uptime_nanos() / kNanosPerMilli;
  cls->mirror()->field<int64_t>(reference_layout.soft_clock) = soft_clock;
}

namespace pending_list {

void visit_root(RootVisitor visit) {
  if (pending_head != nullptr) visit(&pending_head);
}

bool is_empty() { return has_pending.load() == 0; }

Object* take() {
  has_pending = 0;
  return __atomic_exchange_n(&pending_head, nullptr, __ATOMIC_ACQ_REL);
}

bool wait(os::Deadline deadline) {
  while (is_empty()) {
    if (!os::futex_wait(has_pending, 0, deadline)) return false;
  }
  return true;
}

}  // namespace pending_list
}  // namespace bromo::gc
