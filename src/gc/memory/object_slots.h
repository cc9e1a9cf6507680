// Where an object holds references.
#pragma once

#include <bit>
#include <cstdint>
#include <span>

#include "gc/heap.h"
#include "gc/memory/range.h"
#include "model/class.h"

namespace bromo::gc {

inline constinit ReferenceLayout reference_layout{};

inline constexpr size_t kSlotSize = sizeof(CompressedRef);

inline bool is_reference(const Class& cls) {
  return cls.kind >= ObjectKind::kSoftReference && cls.kind <= ObjectKind::kPhantomReference;
}
inline CompressedRef* slot_at(Object* object, size_t offset) {
  return &object->field<CompressedRef>(offset);
}
inline CompressedRef* referent_slot(Object* reference) {
  return slot_at(reference, reference_layout.referent);
}
inline CompressedRef* discovered_slot(Object* reference) {
  return slot_at(reference, reference_layout.discovered);
}

// The elements of a reference array, or the static references of a mirror. Otherwise empty.
inline std::span<CompressedRef> slot_run(Object* object, const Class& cls) {
  if (cls.kind == ObjectKind::kReferenceArray) {
    auto* array = static_cast<Array*>(object);
    return {array->references(), static_cast<size_t>(array->length())};
  }
  if (cls.kind != ObjectKind::kMirror) return {};
  return {slot_at(object, cls.instance_size),
          static_cast<Mirror*>(object)->static_reference_count()};
}

// The fields that Class::reference_bits has no room for.
inline std::span<const uint32_t> far_fields(const Class& cls) {
  return cls.instance_size > 64 * kSlotSize ? cls.far_references : std::span<const uint32_t>();
}

// The instance fields, but for a Reference's `referent` and `discovered`.
template <typename Visitor>
[[gnu::always_inline]] inline void for_each_field(Object* object, const Class& cls, Visitor visit) {
  for (uint64_t bits = cls.reference_bits; bits != 0; bits &= bits - 1) {
    visit(slot_at(object, std::countr_zero(bits) * kSlotSize));
  }
  for (uint32_t offset : far_fields(cls)) visit(slot_at(object, offset));
}

// Every slot, of whatever strength.
template <typename Visitor>
[[gnu::always_inline]] inline void for_each_slot(Object* object, const Class& cls, Visitor visit) {
  for_each_field(object, cls, visit);
  if (cls.kind == ObjectKind::kPlain) return;
  for (CompressedRef& slot : slot_run(object, cls)) visit(&slot);
  if (is_reference(cls)) {
    visit(referent_slot(object));
    visit(discovered_slot(object));
  }
}

}  // namespace bromo::gc
