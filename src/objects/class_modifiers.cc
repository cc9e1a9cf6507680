#include "objects/class_modifiers.h"

namespace bromo {
namespace {

uint16_t compute_modifiers(Class& cls) {
  constexpr uint16_t kSealedOff = AccessFlags::kAbstract | AccessFlags::kFinal;
  constexpr uint16_t kVisibility =
      AccessFlags::kPublic | AccessFlags::kProtected | AccessFlags::kPrivate;
  if (cls.is_primitive()) return AccessFlags::kPublic | kSealedOff;
  if (cls.is_array()) return (class_modifiers(*cls.component) & kVisibility) | kSealedOff;

  constexpr uint16_t kRecognized = kVisibility | kSealedOff | AccessFlags::kStatic |
                                   AccessFlags::kInterface | AccessFlags::kSynthetic |
                                   AccessFlags::kAnnotation | AccessFlags::kEnum;
  std::optional<InnerClassEntry> nested = own_inner_class_entry(cls);
  AccessFlags flags = nested ? nested->flags : cls.flags;
  if (flags.is_interface()) flags.bits |= AccessFlags::kAbstract;  // Old compilers left it out.
  return flags.bits & kRecognized;
}

}  // namespace

int32_t class_modifiers(Class& cls) {
  uint16_t cached = cls.cached_modifiers.load(std::memory_order_relaxed);
  if (cached == 0) {
    cached = compute_modifiers(cls) | kModifiersAreCached;
    cls.cached_modifiers.store(cached, std::memory_order_relaxed);
  }
  return cached & ~kModifiersAreCached;
}

std::optional<InnerClassEntry> own_inner_class_entry(const Class& cls) {
  if (cls.shape == nullptr) return {};
  const ClassShape& shape = *cls.shape;
  for (const InnerClassEntry& entry : inner_classes(shape)) {
    if (entry.inner_class == CpIndex{}) continue;
    if (shape.class_name_at(entry.inner_class) == shape.name()) return entry;
  }
  return {};
}

}  // namespace bromo
