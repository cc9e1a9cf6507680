#include "objects/boxes.h"

#include <cstring>
#include <ranges>

#include "classfile/primitives.h"
#include "objects/jdk_members.h"

namespace bromo {
namespace {

struct BoxType {
  constexpr explicit BoxType(BasicType boxed)
      : type(boxed), cls(box_class_name(boxed)), value(box_class_name(boxed), "value") {}

  void* value_in(Object* object) {
    return &object->field<uint8_t>(value.offset_in(*object->cls()));
  }

  BasicType type;
  BootClass cls;
  JavaFieldBase value;
};

// In the order of BasicType.
constinit BoxType box_types[] = {
    BoxType(BasicType::kBoolean), BoxType(BasicType::kChar), BoxType(BasicType::kFloat),
    BoxType(BasicType::kDouble),  BoxType(BasicType::kByte), BoxType(BasicType::kShort),
    BoxType(BasicType::kInt),     BoxType(BasicType::kLong),
};

template <typename T>
uint64_t load(const void* address) {
  return to_bits(*static_cast<const T*>(address));
}

template <typename T>
void store(void* address, uint64_t bits) {
  *static_cast<T*>(address) = static_cast<T>(bits);
}

}  // namespace

Result<Handle<>> box(Thread& thread, Primitive value) {
  BoxType& box_type = box_types[to_number(value.type) - to_number(BasicType::kBoolean)];
  Handle<> object = BROMO_TRY(box_type.cls.allocate(thread));
  store_primitive(box_type.value_in(object.get()), value);
  return object;
}

std::optional<Primitive> unbox(Object* object) {
  if (object == nullptr) return std::nullopt;
  for (BoxType& box_type : std::views::reverse(box_types)) {  // The usual ones are last.
    if (!box_type.cls.is(*object->cls())) continue;
    return Primitive{box_type.type, load_primitive(box_type.value_in(object), box_type.type)};
  }
  return std::nullopt;
}

uint64_t load_primitive(const void* address, BasicType type) {
  switch (type) {
    case BasicType::kBoolean:
      return load<uint8_t>(address);
    case BasicType::kByte:
      return load<int8_t>(address);
    case BasicType::kChar:
      return load<uint16_t>(address);
    case BasicType::kShort:
      return load<int16_t>(address);
    case BasicType::kInt:
      return load<int32_t>(address);
    case BasicType::kFloat:
      return load<uint32_t>(address);
    default:
      return load<int64_t>(address);
  }
}

void store_primitive(void* address, Primitive value) {
  switch (size_in_bytes(value.type)) {
    case 1:
      return store<uint8_t>(address,
                            value.type == BasicType::kBoolean ? value.bits & 1 : value.bits);
    case 2:
      return store<uint16_t>(address, value.bits);
    case 4:
      return store<uint32_t>(address, value.bits);
    default:
      return store<uint64_t>(address, value.bits);
  }
}

}  // namespace bromo
