// The StackMapTable attribute (JVMS 4.7.4), in which each frame is a change to the one before.
#pragma once

#include <span>
#include <string>

#include "classfile/verification/method_context.h"

namespace bromo::verification {

// The method's frames in the order of the code. A malformed table rejects the method.
std::span<const StackMapFrame> read_stack_map_table(MethodContext& context, const Frame& on_entry);

// The entries as they are written, a line each, up to the first malformed one.
std::string describe_stack_map_table(const ClassShape& shape, const MethodShape& method);

}  // namespace bromo::verification
