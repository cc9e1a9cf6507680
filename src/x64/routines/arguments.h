// How routines see the Java objects that they are passed.
#pragma once

#include <atomic>
#include <cstdint>
#include <string_view>

#include "gc/barrier.h"
#include "model/class.h"
#include "model/object.h"

namespace bromo::routines {

// A primitive array or null, passed like a pointer. Its elements are of type `Stored`, and are read
// as `T`, which differs only for the byte arrays that hold UTF-16.
template <typename T, typename Stored = T>
struct Elements {
  using Element = T;

  explicit operator bool() const { return array != nullptr; }
  int32_t length() const { return static_cast<uint32_t>(array->length()) / kScale; }
  T* at(int64_t index) const { return array->data<T>() + index; }
  // False for null.
  bool holds(int64_t start, int64_t count) const {
    return array != nullptr && (start | count) >= 0 && start + count <= length();
  }

  static constexpr uint32_t kScale = sizeof(T) / sizeof(Stored);

  Array* array;
};

using Bytes = Elements<uint8_t>;
using Chars = Elements<uint16_t>;
using Utf16 = Elements<uint16_t, uint8_t>;
using Ints = Elements<uint32_t>;
using Longs = Elements<uint64_t>;

// A field of one JDK class, found when it is first used.
class InstanceField {
 public:
  constexpr explicit InstanceField(const char* name) : name_(name) {}

  int32_t& int_in(Object* object) { return object->field<int32_t>(offset(object)); }
  int64_t& long_in(Object* object) { return object->field<int64_t>(offset(object)); }
  Object* object_in(Object* object) { return load_field(object, offset(object)); }
  template <typename T>
  T* elements_in(Object* object) {
    return static_cast<Array*>(object_in(object))->data<T>();
  }

 private:
  uint32_t offset(Object* object) {
    if (offset_ == 0) [[unlikely]] {
      const Class* cls = object->cls();
      while (cls->find_field(name_) == nullptr) cls = cls->super;
      offset_ = cls->find_field(name_)->offset;
    }
    return offset_;
  }

  const char* name_;
  std::atomic<uint32_t> offset_ = 0;
};

}  // namespace bromo::routines
