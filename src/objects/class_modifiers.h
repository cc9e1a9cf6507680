// Class.getModifiers, which for a nested class differs from the flags of its class file.
#pragma once

#include <cstdint>
#include <optional>

#include "classfile/attributes.h"
#include "model/class.h"

namespace bromo {

// Added in Class::cached_modifiers, to tell a zero from an empty cache. No class has this flag.
inline constexpr uint16_t kModifiersAreCached = AccessFlags::kModule;

// Computed on first use. Thread-safe; never reaches a safepoint.
int32_t class_modifiers(Class& cls);

// What the InnerClasses attribute says of the class itself, if it is nested.
std::optional<InnerClassEntry> own_inner_class_entry(const Class& cls);

}  // namespace bromo
