// For C++ that moves runs of references with plain loads and stores, because the calls of barrier.h
// would cost more than the work. The thread must be running.
#pragma once

#include <atomic>
#include <span>

#include "gc/memory/card_table.h"
#include "gc/snapshot.h"

namespace bromo {

// False while the collector must see what is overwritten. It changes only in pauses.
inline bool may_overwrite_references_plainly() { return gc::snapshot::marking == nullptr; }

// Due after the stores and before the next safepoint, unless they were all of null.
inline void note_plain_stores(std::span<const CompressedRef> slots) {
  std::atomic_thread_fence(std::memory_order_release);
  Address start = address_of(slots.data());
  Address last = start + slots.size_bytes() - 1;
  for (Address slot = start; slot < last; slot += gc::kCardSize) gc::card_table.dirty(slot);
  gc::card_table.dirty(last);
}

}  // namespace bromo
