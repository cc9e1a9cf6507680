// RedefineClasses and RetransformClasses. model/versions.h says what becomes of a class.
#pragma once

#include <jvmti.h>

#include <optional>
#include <span>

#include "model/class.h"
#include "threads/thread.h"

namespace bromo::jvmti {

struct Redefinition {
  Class* cls;
  std::optional<std::span<const uint8_t>> bytes;  // Empty for a retransformation.
};

inline bool is_modifiable(const Class& cls) { return cls.shape != nullptr && !cls.is_hidden; }

// Changes all of the classes at one instant, or after an error none.
jvmtiError redefine_classes(Thread& thread, std::span<const Redefinition> redefinitions);

}  // namespace bromo::jvmti
