// The legal combinations of access flags (JVMS 4.1, 4.5, 4.6). Old compilers wrote some that later
// versions forbid, so the rules depend on the class-file version.
#pragma once

#include <cstdint>

#include "classfile/types.h"

namespace bromo {

bool are_legal_class_flags(AccessFlags flags, uint16_t major_version);
bool are_legal_field_flags(AccessFlags flags, uint16_t major_version, bool in_interface);
bool are_legal_method_flags(AccessFlags flags, uint16_t major_version, bool in_interface,
                            bool is_constructor);

}  // namespace bromo
