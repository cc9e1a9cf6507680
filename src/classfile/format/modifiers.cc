#include "classfile/format/modifiers.h"

#include <bit>

#include "classfile/versions.h"

namespace bromo {
namespace {

using Flag = AccessFlags;

bool has_all(AccessFlags flags, uint16_t mask) { return (flags.bits & mask) == mask; }

bool has_one_visibility_at_most(AccessFlags flags) {
  return std::popcount<uint16_t>(flags.bits &
                                 (Flag::kPublic | Flag::kPrivate | Flag::kProtected)) <= 1;
}

// `mask`, in the versions from `first` on; no flag in the others.
uint16_t since(uint16_t first, uint16_t version, uint16_t mask) {
  return version >= first ? mask : 0;
}

// The flags that need a body to apply to. `strictfp` lost its meaning in Java 17.
uint16_t forbidden_if_abstract(uint16_t version) {
  uint16_t strict = version < kVersionJava17 ? Flag::kStrict : 0;
  return Flag::kFinal | Flag::kNative | Flag::kPrivate | Flag::kStatic |
         since(kVersionJava5, version, Flag::kSynchronized | strict);
}

bool are_legal_interface_method_flags(AccessFlags flags, uint16_t version) {
  if (flags.is_abstract() && version >= kVersionJava5 &&
      flags.has(forbidden_if_abstract(version))) {
    return false;
  }
  if (version >= kVersionJava8) {
    return flags.is_public() != flags.is_private() &&
           !flags.has(Flag::kNative | Flag::kProtected | Flag::kFinal | Flag::kSynchronized);
  }
  return has_all(flags, Flag::kPublic | Flag::kAbstract) &&
         !flags.has(Flag::kStatic | Flag::kFinal | Flag::kNative |
                    since(kVersionJava5, version, Flag::kProtected));
}

}  // namespace

bool are_legal_class_flags(AccessFlags flags, uint16_t major_version) {
  if (!flags.is_interface()) {
    return !has_all(flags, Flag::kAbstract | Flag::kFinal) &&
           !flags.has(since(kVersionJava5, major_version, Flag::kAnnotation));
  }
  return (flags.is_abstract() || major_version < kVersionJava6) &&
         !flags.has(Flag::kFinal | since(kVersionJava5, major_version, Flag::kSuper | Flag::kEnum));
}

bool are_legal_field_flags(AccessFlags flags, uint16_t major_version, bool in_interface) {
  if (!has_one_visibility_at_most(flags) || has_all(flags, Flag::kFinal | Flag::kVolatile)) {
    return false;
  }
  if (!in_interface) return true;
  return has_all(flags, Flag::kPublic | Flag::kStatic | Flag::kFinal) &&
         !flags.has(Flag::kTransient | since(kVersionJava5, major_version, Flag::kEnum));
}

bool are_legal_method_flags(AccessFlags flags, uint16_t major_version, bool in_interface,
                            bool is_constructor) {
  if (in_interface) return are_legal_interface_method_flags(flags, major_version);
  if (!has_one_visibility_at_most(flags)) return false;
  if (is_constructor) {
    return !flags.has(Flag::kStatic | Flag::kFinal | Flag::kSynchronized | Flag::kNative |
                      Flag::kAbstract | since(kVersionJava5, major_version, Flag::kBridge));
  }
  return !flags.is_abstract() || !flags.has(forbidden_if_abstract(major_version));
}

}  // namespace bromo
