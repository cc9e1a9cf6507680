#include "runtime/compiled/access_verifier.h"

#include "base/check.h"
#include "model/object.h"

namespace bromo::runtime {
namespace {

// The chars of a string are kept in bytes.
bool can_hold(BasicType element, BasicType accessed) {
  if (element == BasicType::kBoolean) return accessed == BasicType::kByte;
  return accessed == element || (accessed == BasicType::kChar && element == BasicType::kByte);
}

}  // namespace

void verify_field_access(Object* object, Class* holder) {
  if (object == nullptr) fatal("compiled code uses a field of {} in null", holder->name);
  if (!object->cls()->is_subtype_of(*holder)) {
    fatal("compiled code uses a field of {} in a {}", holder->name, object->cls()->name);
  }
}

void verify_element_access(Object* array, int32_t index, int32_t offset, BasicType type) {
  if (array == nullptr) fatal("compiled code uses an element of null");
  const Class& cls = *array->cls();
  if (!cls.is_array() || !can_hold(cls.basic_type, type)) {
    fatal("compiled code takes a {} for another kind of array", cls.name);
  }
  int64_t start = offset + (int64_t{index} << size_shift(type)) - Array::data_offset(type);
  int64_t size = int64_t{static_cast<Array*>(array)->length()} << size_shift(cls.basic_type);
  if (index < 0 || start < 0 || start + size_in_bytes(type) > size) {
    fatal("compiled code uses byte {} of a {} of {} bytes", start, cls.name, size);
  }
}

}  // namespace bromo::runtime
