// Every access from C++ to a reference in the heap. Generated code does the same through
// x64/object_emitter.h. The thread must be running, and nothing here reaches a safepoint.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>

#include "model/object.h"

namespace bromo {

// After a store, the slot's own card is marked: ThreadLocals::card_base[slot >> kCardShift].
inline constexpr int kCardShift = 8;
inline constexpr uint8_t kDirtyCard = 1;

// While G1 marks, ThreadLocals::snapshot_top is not zero, and each reference that is about to be
// overwritten is appended there. The buffer is full when the top reaches a multiple of its size.
inline constexpr size_t kSnapshotBufferSize = 4 * kKB;
class Thread;
bool has_snapshot_barrier();
void flush_snapshot_buffer(Thread& thread);

inline Object* load_reference(const CompressedRef* slot) {
  CompressedRef reference{};
  __atomic_load(slot, &reference, __ATOMIC_RELAXED);
  return decompress(reference);
}
void store_reference(CompressedRef* slot, Object* value);

inline Object* load_field(Object* object, size_t offset) {
  return load_reference(&object->field<CompressedRef>(offset));
}
inline void store_field(Object* object, size_t offset, Object* value) {
  store_reference(&object->field<CompressedRef>(offset), value);
}
inline Object* load_element(Array* array, int32_t index) {
  return load_reference(array->references() + index);
}
inline void store_element(Array* array, int32_t index, Object* value) {
  store_reference(array->references() + index, value);
}

// Both are sequentially consistent, and return what the slot held.
Object* exchange_reference(CompressedRef* slot, Object* value);
Object* compare_and_exchange_reference(CompressedRef* slot, Object* expected, Object* value);

// Like memmove, with no type check and no torn reference.
void copy_references(const CompressedRef* from, CompressedRef* to, size_t count);
void clear_references(CompressedRef* slots, size_t count);
// Copies all but the header into a new object of the same class and size.
void copy_object_contents(Object* from, Object* to);

// Compiled code initialises a new object without barriers. This makes that safe for one that may
// have been promoted since it was allocated.
void treat_as_new(Object* object);

// Loads that make a weakly reachable object strongly reachable.
Object* load_referent(Object* reference);
Object* load_weak_root(Object** slot);

}  // namespace bromo
