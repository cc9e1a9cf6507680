// Integer, Double and the other boxes. Values are bits, as in threads/java_call.h.
#pragma once

#include <cstdint>
#include <optional>

#include "classfile/types.h"
#include "threads/thread.h"

namespace bromo {

struct Primitive {
  BasicType type;
  uint64_t bits;
};

// Always a new object.
Result<Handle<>> box(Thread& thread, Primitive value);
// Empty for null, and for an object that is no box.
std::optional<Primitive> unbox(Object* object);

// A field or array element of any primitive type.
uint64_t load_primitive(const void* address, BasicType type);
void store_primitive(void* address, Primitive value);

}  // namespace bromo
