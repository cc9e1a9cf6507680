// The fields that the VM adds to a few of the JDK's classes, for its own use.
#pragma once

#include <string_view>
#include <vector>

#include "classfile/shape.h"

namespace bromo {

std::vector<const FieldShape*> injected_fields(const ClassShape& cls);

}  // namespace bromo
