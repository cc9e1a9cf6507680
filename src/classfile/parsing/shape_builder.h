// Completes a shape that has its bytes and its constant pool.
#pragma once

#include <cstddef>

#include "classfile/parsing/parse_errors.h"
#include "classfile/parsing/shape_block.h"

namespace bromo {

// `body` is the offset of the class's access flags, just after the constant pool.
bool complete_shape(ShapeBlock& block, size_t body, bool keep_vm_annotations, ParseErrors& errors);

}  // namespace bromo
