// Gets the shape of a class file: from the cache if it can, and otherwise by parsing.
#pragma once

#include <cstdint>
#include <span>
#include <utility>

#include "base/function_ref.h"
#include "classfile/parser.h"
#include "loading/sources/class_bytes.h"
#include "threads/thread.h"

namespace bromo {

// One that is either owned or mapped from the cache.
class Shape {
 public:
  Shape() = default;
  explicit Shape(const ClassShape* mapped) : shape_(mapped) {}
  explicit Shape(OwnedShape owned) : shape_(owned.get()), owned_(std::move(owned)) {}

  explicit operator bool() const { return shape_ != nullptr; }
  const ClassShape& operator*() const { return *shape_; }
  const ClassShape* operator->() const { return shape_; }

  // Gives up ownership. True if the caller must then free the shape.
  bool hand_over() { return owned_.release() != nullptr; }

 private:
  const ClassShape* shape_ = nullptr;
  OwnedShape owned_;
};

Result<Shape> shape_of(Thread& thread, std::span<const uint8_t> bytes, const ParseOptions& how);
// Calls `read` unless the cache knows `identity`. Empty if that finds no class file.
Result<Shape> shape_of(Thread& thread, Digest identity, FunctionRef<ClassBytes()> read,
                       const ParseOptions& how);

// Null if the cache does not have it.
const ClassShape* cached_shape(Digest identity, const ParseOptions& how);

}  // namespace bromo
