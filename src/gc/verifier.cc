#include "gc/verifier.h"

#include <vector>

#include "gc/collectors/garbage_collector.h"
#include "gc/memory/heap_memory.h"
#include "gc/memory/role_map.h"
#include "gc/memory/slot_map.h"
#include "gc/tracing/roots.h"

namespace bromo {
namespace gc {
namespace {

// `holder` is null for a root.
using EdgeCheck = FunctionRef<void(Object* holder, const void* slot, Object* target)>;

// Checks each reference before it follows it.
void traverse(const WorldStopped& pause, EdgeCheck check, FunctionRef<void(Object*)> visit) {
  static constinit Bitmap<kReferenceShift> seen;
  if (!seen.is_reserved() && !seen.reserve(heap_range())) fatal("no memory to traverse the heap");
  std::vector<Object*> stack;
  auto follow = [&](Object* holder, const void* slot, Object* target) {
    if (target == nullptr) return;
    check(holder, slot, target);
    Address address = address_of(target);
    if (seen.test(address)) return;
    seen[address] |= seen.bit(address);
    stack.push_back(target);
  };
  for_each_root(pause, [&](Object** slot) { follow(nullptr, slot, *slot); });
  while (!stack.empty()) {
    Object* object = stack.back();
    stack.pop_back();
    visit(object);
    for_each_slot(object, *object->cls(),
                  [&](CompressedRef* slot) { follow(object, slot, decompress(*slot)); });
  }
  seen.discard();
}

// Why the address is not that of an object, or nothing.
std::string_view defect_of(Object* object) {
  Address address = address_of(object);
  if (address % kObjectAlignment != 0 || !heap_range().contains(address)) {
    return "is not in the heap";
  }
  if (!the_collector->is_allocated(address)) return "is in free memory";
  uint64_t bits = object->header().load();
  if ((bits & (header::kForwarded | header::kSelfForwarded)) != 0) return "is forwarded";
  Class* cls = header::class_of(bits);
  if (cls == nullptr || address_of(cls) >= kLowMemoryEnd || cls->kind >= ObjectKind::kNone ||
      cls->storage == nullptr) {
    return "has no class";
  }
  return {};
}

// The same for what the side tables say of an old object's slot.
std::string_view defect_in_tables(Address slot, Object* target) {
  if (!slot_map.test(slot)) return "is held by a slot that is not in the slot map";
  if (needs_dirty_card(role_map[target]) && !card_table.is_dirty(slot)) {
    return "is young, but the card is clean";
  }
  return {};
}

std::string describe_slot(Object* holder, const void* slot) {
  if (holder == nullptr) return fmt::format("the root at {}", slot);
  return fmt::format("offset {} of the {} at {:#x}", address_of(slot) - address_of(holder),
                     holder->cls()->name, address_of(holder));
}

bool slot_map_has_right_count(Object* object) {
  size_t slot_bytes = 0;
  for_each_slot(object, *object->cls(), [&](CompressedRef*) { slot_bytes += kSlotSize; });
  return slot_map.count({address_of(object), address_of(object) + size_of(object)}) == slot_bytes;
}

}  // namespace

void verify_heap(const WorldStopped& pause, std::string_view when) {
  auto check_edge = [&](Object* holder, const void* slot, Object* target) {
    std::string_view defect = defect_of(target);
    if (defect.empty() && holder != nullptr && !is_young(holder)) {
      defect = defect_in_tables(address_of(slot), target);
    }
    if (defect.empty()) return;
    fatal("{} a collection, {} refers to {:#x}, which {}", when, describe_slot(holder, slot),
          address_of(target), defect);
  };
  auto check_object = [&](Object* object) {
    if (is_young(object) || slot_map_has_right_count(object)) return;
    fatal("{} a collection, the slot map is wrong for the {} at {:#x}", when, object->cls()->name,
          address_of(object));
  };
  traverse(pause, check_edge, check_object);
}

}  // namespace gc

void heap::for_each_object(const WorldStopped& pause, FunctionRef<void(Object*)> visit) {
  gc::traverse(pause, [](Object*, const void*, Object*) {}, visit);
}

}  // namespace bromo
