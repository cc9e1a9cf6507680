// The heap as a graph of what keeps what alive. Soft, weak and phantom references are no edges.
// All of it is for a stopped world.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "gc/barrier.h"
#include "gc/memory/object_slots.h"
#include "gc/memory/side_table.h"
#include "model/class_storage.h"
#include "threads/safepoint.h"

namespace bromo {

struct Root {
  enum class Kind : uint8_t { kClass, kThread, kLocal, kGlobal };

  Object* object;
  Kind kind;
  const Method* method = nullptr;  // Of a local variable.
};

// An object may be there more than once.
std::vector<Root> find_roots(const WorldStopped& pause);

// The storage that this loader or hidden class keeps alive, unless it is a root anyway.
ClassStorage* owned_storage(Object* object);

template <typename Visitor>
void for_each_successor(Object* object, Visitor visit) {
  const Class& cls = *object->cls();
  const auto visit_slot = [&](CompressedRef* slot) {
    if (Object* target = load_reference(slot)) visit(target);
  };
  gc::for_each_field(object, cls, visit_slot);
  if (!cls.storage->is_permanent()) visit(cls.mirror());
  if (cls.kind == ObjectKind::kPlain) return;
  for (CompressedRef& slot : gc::slot_run(object, cls)) visit_slot(&slot);
  if (ClassStorage* storage = owned_storage(object)) {
    storage->roots().for_each([&](Object** slot) { visit(*slot); });
  }
}

// One bit for each address in the heap. It takes memory only where it has members.
class ObjectSet {
 public:
  ObjectSet();
  ~ObjectSet();
  ObjectSet(const ObjectSet&) = delete;
  ObjectSet& operator=(const ObjectSet&) = delete;

  bool contains(const Object* object) const { return bits_.test(address_of(object)); }
  // False if it was there already.
  bool add(const Object* object) {
    if (contains(object)) return false;
    bits_.add_bits(address_of(object), bits_.bit(address_of(object)), gc::Sharing::kAlone);
    return true;
  }

  // The members within 64 addresses make a group.
  uint32_t group_size(const Object* object) const {
    return std::popcount(bits_[address_of(object)]);
  }
  uint32_t rank_in_group(const Object* object) const {
    return std::popcount(bits_[address_of(object)] & (bits_.bit(address_of(object)) - 1));
  }

 private:
  gc::Bitmap<kReferenceShift> bits_;
};

// Objects that are still to be visited, in any order. Each is prefetched some turns ahead, since a
// walk of a large heap mostly waits for memory.
class Worklist {
 public:
  void add(Object* object) { stack_.push_back(compress(object)); }
  // Null once it is empty.
  Object* take() {
    for (; entered_ - left_ < ring_.size() && !stack_.empty(); stack_.pop_back()) {
      __builtin_prefetch(ring_[entered_++ % ring_.size()] = decompress(stack_.back()));
    }
    return left_ == entered_ ? nullptr : ring_[left_++ % ring_.size()];
  }

 private:
  std::vector<CompressedRef> stack_;
  std::array<Object*, 16> ring_{};
  size_t entered_ = 0, left_ = 0;
};

}  // namespace bromo
