// The references from outside the heap.
#pragma once

#include "gc/tracing/references.h"
#include "model/root_table.h"
#include "threads/safepoint.h"

namespace bromo::gc {

// The strong roots that belong to no thread and no class.
inline void for_each_global_root(RootTable::Slots slots, RootVisitor visit) {
  RootTable::for_each_of(RootTable::Strength::kStrong, slots, visit);
  pending_list::visit_root(visit);
}

inline void for_each_class_root(RootTable::Slots slots, RootVisitor visit) {
  RootTable::for_each_of(RootTable::Strength::kOfClasses, slots, visit);
}

// Of any strength.
inline void for_each_root(const WorldStopped& pause, RootVisitor visit) {
  for (Thread* thread : pause.threads()) thread->for_each_root(visit);
  for_each_global_root(RootTable::Slots::kAll, visit);
  for_each_class_root(RootTable::Slots::kAll, visit);
  RootTable::for_each_of(RootTable::Strength::kWeak, RootTable::Slots::kAll, visit);
}

}  // namespace bromo::gc
