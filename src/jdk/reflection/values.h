// The small Java values that reflection hands out: arrays of classes, names and raw attributes.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "objects/jdk_members.h"

namespace bromo {

inline Class& mirrored(Handle<Mirror> mirror) { return *mirror->mirrored(); }

// Reads both handles last, so `set_element(array, i, BROMO_TRY(allocate(...)))` is safe.
inline void set_element(Handle<Array> array, int32_t index, Handle<> value) {
  store_element(array.get(), index, value.get());
}

// An array with one element for each of `items`, made by `make`, which returns a Result<Handle>.
template <typename Items, typename Make>
Result<Handle<Array>> map_to_array(Thread& thread, BootClass& element_class, const Items& items,
                                   Make make) {
  auto length = static_cast<int32_t>(std::size(items));
  Handle<Array> array = BROMO_TRY(element_class.allocate_array(thread, length));
  int32_t index = 0;
  for (const auto& item : items) {
    HandleScope scope(thread);
    set_element(array, index++, BROMO_TRY(make(item)));
  }
  return array;
}

Result<Handle<Array>> new_class_array(Thread& thread, std::span<Class* const> classes);
Result<Handle<Array>> new_object_array(Thread& thread, std::initializer_list<Handle<>> elements);
Result<Handle<Array>> new_string_array(Thread& thread,
                                       std::initializer_list<std::string_view> texts);

// Class.getName, which is interned and kept in the mirror.
Result<Handle<>> class_name_string(Thread& thread, Class& cls);

// These two are null where `table` lacks the attribute.
Result<Handle<>> signature_string(Thread& thread, const ClassShape& shape, Attributes table);
Result<Handle<Array>> attribute_bytes(Thread& thread, const ClassShape& shape, Attributes table,
                                      std::string_view name);

inline constexpr std::string_view kAnnotationsAttribute = "RuntimeVisibleAnnotations";
inline constexpr std::string_view kTypeAnnotationsAttribute = "RuntimeVisibleTypeAnnotations";

}  // namespace bromo
