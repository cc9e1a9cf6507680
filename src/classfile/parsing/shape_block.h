// The one block of memory that a shape is built in. Since a shape holds no pointers, the block can
// be resized once the constant pool has been read and the size of the rest is known.
#pragma once

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <span>

#include "base/bits.h"
#include "base/check.h"
#include "base/native_memory.h"
#include "classfile/parser.h"
#include "classfile/shape.h"

namespace bromo {

class ShapeBlock {
 public:
  // The room that `append` takes for `count` elements.
  template <typename T>
  static constexpr size_t room_for(size_t count) {
    static_assert(alignof(T) <= kAlignment);
    return align_up(count * sizeof(T), kAlignment);
  }

  explicit ShapeBlock(size_t room) {
    make_room(sizeof(ClassShape) + room);
    take<ClassShape>(1);
  }

  ClassShape& shape() const { return *reinterpret_cast<ClassShape*>(memory_.get()); }

  // Leaves exactly `room` bytes to append. Invalidates every pointer into the block.
  void make_room(size_t room) {
    capacity_ = used_ + room;
    memory_.reset(static_cast<uint8_t*>(std::realloc(memory_.release(), capacity_)));
    if (memory_ == nullptr) exit_for_native_memory();
  }

  // Adds zeroed elements, and points `owner` at them.
  template <typename T>
  std::span<T> append(RelativeSpan<T>& owner, size_t count) {
    T* elements = take<T>(count);
    owner.set(elements, count);
    return {elements, count};
  }

  template <typename T>
  std::span<T> append_copy(RelativeSpan<T>& owner, std::span<const T> source) {
    std::span<T> elements = append(owner, source.size());
    std::ranges::copy(source, elements.begin());
    return elements;
  }

  OwnedShape finish() {
    BROMO_ASSERT(used_ == capacity_);
    shape().size = static_cast<uint32_t>(used_);
    return OwnedShape(reinterpret_cast<ClassShape*>(memory_.release()));
  }

 private:
  static constexpr size_t kAlignment = alignof(ClassShape);

  // Padding is zeroed too, so that equal classes have equal blocks.
  template <typename T>
  T* take(size_t count) {
    uint8_t* start = memory_.get() + used_;
    used_ += room_for<T>(count);
    BROMO_CHECK(used_ <= capacity_);
    std::memset(start, 0, room_for<T>(count));
    return reinterpret_cast<T*>(start);
  }

  std::unique_ptr<uint8_t, FreeBlock> memory_;
  size_t used_ = 0;
  size_t capacity_ = 0;
};

}  // namespace bromo
