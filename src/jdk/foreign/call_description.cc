#include "jdk/foreign/call_description.h"

#include "objects/jdk_members.h"

namespace bromo {
namespace {

using Kind = ForeignPlace::Kind;

constexpr std::string_view kStorage = "jdk/internal/foreign/abi/VMStorage";
constinit JavaField<int8_t> storage_type{kStorage, "type"};
constinit JavaField<int32_t> storage_index{kStorage, "indexOrOffset"};
constinit JavaField<Array*> parameter_types{"java/lang/invoke/MethodType", "ptypes"};

// X86_64Architecture.StorageType. The library has no layout that would need an x87 register.
enum class StorageType : int8_t { kInteger = 0, kVector = 1, kStack = 3, kPlaceholder = 4 };
// In the order of the library's StubLocations.
constexpr Kind kPlaceholders[] = {Kind::kFunction, Kind::kReturnBuffer, Kind::kErrnoBuffer};

ForeignPlace read_place(Object* storage) {
  if (storage == nullptr) return {Kind::kHeapOffset};
  int32_t index = storage_index.get(storage);
  switch (static_cast<StorageType>(storage_type.get(storage))) {
    case StorageType::kInteger:
      return {Kind::kGpr, index};
    case StorageType::kVector:
      return {Kind::kXmm, index};
    case StorageType::kStack:
      return {Kind::kStack, index};
    case StorageType::kPlaceholder:
      return {kPlaceholders[index]};
  }
  fatal("the foreign linker asks for storage of type {}", storage_type.get(storage));
}

}  // namespace

ForeignCall read_foreign_call(Object* type, Array* argument_places, Array* result_places) {
  ForeignCall call;
  Array* parameters = parameter_types.get(type);
  for (int32_t i = 0; i < parameters->length(); i++) {
    const Class& cls = *static_cast<Mirror*>(load_element(parameters, i))->mirrored();
    BasicType basic = cls.is_primitive() ? cls.basic_type : BasicType::kReference;
    call.arguments.push_back(
        {basic, call.argument_slots, read_place(load_element(argument_places, i))});
    call.argument_slots += slot_count(basic);
  }
  BROMO_CHECK(static_cast<size_t>(result_places->length()) <= ForeignCall::kMaxResults);
  for (int32_t i = 0; i < result_places->length(); i++) {
    call.results.push_back(read_place(load_element(result_places, i)));
  }
  return call;
}

}  // namespace bromo
