// Slots outside the heap that refer to objects, and that the collector updates.
#pragma once

#include <cstdint>

#include "base/function_ref.h"

namespace bromo {

class Object;

using RootVisitor = FunctionRef<void(Object** slot)>;

// A slot is in low memory and never moves. Only the collector changes what it holds, so the table
// knows which of its slots can refer to young objects. Thread-safe; never reaches a safepoint.
class RootTable {
 public:
  enum class Strength : uint8_t {
    kStrong,
    kOfClasses,  // Strong while the ClassStorage that owns the table is live.
    kWeak,
  };
  enum class Slots : uint8_t {
    kAll,
    kRecent,  // May leave out those that `forget_old_slots` found not to be young.
  };

  constexpr explicit RootTable(Strength strength = Strength::kStrong) : strength_(strength) {}
  ~RootTable();
  RootTable(const RootTable&) = delete;
  RootTable& operator=(const RootTable&) = delete;

  Object** add(Object* object);
  void remove(Object** slot);
  bool contains(Object* const* slot) const;

  // Visits the slots that are not null. `visit` must not use any table.
  void for_each(RootVisitor visit);

  // The same over every table of one strength.
  static void for_each_of(Strength strength, Slots slots, RootVisitor visit);
  static void forget_old_slots(FunctionRef<bool(Object*)> is_young);

 private:
  struct Block;
  class Pool;

  Strength strength_;
  Block* blocks_ = nullptr;
  Block* blocks_with_room_ = nullptr;
};

RootTable& global_roots();
// The collector clears these once their objects are phantom reachable. Read with load_weak_root.
RootTable& weak_roots();

}  // namespace bromo
