// Slots outside the heap that refer to objects, and that the collector updates.
#pragma once

#include <cstdint>
#include <memory>

#include "base/function_ref.h"

namespace bromo {

class Object;

using RootVisitor = FunctionRef<void(Object** slot)>;

// A slot is in low memory and never moves. Only the collector changes what it holds, so the table
// knows which of its slots can refer to young objects. Thread-safe; never reaches a safepoint.
class RootTable {
 public:
  RootTable();
  ~RootTable();

  Object** add(Object* object);
  void remove(Object** slot);
  bool contains(Object* const* slot) const;

  // Visits the slots that are not null. Only while the world is stopped.
  void for_each(RootVisitor visit);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

RootTable& global_roots();
// The collector clears these once their objects are phantom reachable. Read with load_weak_root.
RootTable& weak_roots();

}  // namespace bromo
