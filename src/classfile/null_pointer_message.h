// Says what was null, from the bytecode alone.
#pragma once

#include <optional>
#include <string>

#include "classfile/shape.h"

namespace bromo {

// JEP 358's text for a NullPointerException raised by the instruction at `bci`. Empty if that
// instruction raises none by itself, as when it constructs the exception.
std::optional<std::string> null_pointer_message(const ClassShape& shape, const MethodShape& method,
                                                Bci bci);

}  // namespace bromo
