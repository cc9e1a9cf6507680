// java.lang.ref. Tracing sets aside the references whose referents it has not reached; afterwards
// they are cleared or kept from the strongest kind to the weakest, and the cleared ones go on the
// pending list, for the library's Reference Handler thread.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "base/os.h"
#include "model/class.h"
#include "model/root_table.h"

namespace bromo::gc {

// Which soft references a collection treats as strong: those that were used recently enough.
class SoftPolicy {
 public:
  static SoftPolicy by_age(size_t free_bytes);
  static SoftPolicy clear_all() { return SoftPolicy(INT64_MAX); }

  bool keeps(Object* reference) const;

 private:
  explicit SoftPolicy(int64_t oldest_kept) : oldest_kept_(oldest_kept) {}

  int64_t oldest_kept_;
};

// What one worker has set aside.
class DiscoveredReferences {
 public:
  explicit DiscoveredReferences(SoftPolicy soft_policy) : soft_policy_(soft_policy) {}

  // False if the referent is to be traced like any other field.
  bool add(Object* reference, const Class& cls);
  // From now on, every `add` fails.
  void close() { is_closed_ = true; }

  std::vector<Object*>& of_kind(ObjectKind kind) {
    return lists_[to_number(kind) - to_number(ObjectKind::kSoftReference)];
  }
  bool has_kept_soft_reference() const { return has_kept_soft_reference_; }

 private:
  SoftPolicy soft_policy_;
  bool is_closed_ = false;
  bool has_kept_soft_reference_ = false;
  std::array<std::vector<Object*>, 4> lists_;
};

// What reference processing needs of a trace that has reached all that is strongly reachable.
class FinishedTrace {
 public:
  // Where the object is now, or null if the trace did not reach it.
  virtual Object* survivor(Object* object) = 0;
  // Extends the trace to all that these slots reach.
  virtual void trace_from(std::span<CompressedRef* const> slots) = 0;

 protected:
  ~FinishedTrace() = default;
};

// In a pause. Also clears or updates the weak roots.
void process_references(std::span<DiscoveredReferences* const> discovered, FinishedTrace& trace,
                        RootTable::Slots weak_slots);

// At the end of each pause, once nothing moves any more.
void advance_soft_reference_clock();

namespace pending_list {

void visit_root(RootVisitor visit);
bool is_empty();
Object* take();
// The caller must be safe. False if the list is still empty at the deadline.
bool wait(os::Deadline deadline);

}  // namespace pending_list
}  // namespace bromo::gc
