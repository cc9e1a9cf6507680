// The format checks of JVMS 4.8, for classes that are not trusted.
#pragma once

#include "classfile/byte_reader.h"
#include "classfile/parsing/parse_errors.h"
#include "classfile/shape.h"

namespace bromo {

// `shape` has only its version, bytes and constant offsets, and `body` reads what follows the
// constant pool. Once this passes, every accessor of the finished shape is safe to call.
bool check_format(const ClassShape& shape, ByteReader body, ParseErrors& errors);

}  // namespace bromo
