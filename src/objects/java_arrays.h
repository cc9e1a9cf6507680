// Java arrays of what the VM has gathered.
#pragma once

#include <initializer_list>
#include <span>
#include <string_view>

#include "objects/jdk_members.h"

namespace bromo {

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

Result<Handle<Array>> new_array_of(Thread& thread, BootClass& element_class,
                                   std::span<const Handle<>> elements);
Result<Handle<Array>> new_object_array(Thread& thread, std::span<const Handle<>> elements);
Result<Handle<Array>> new_string_array(Thread& thread, std::span<const std::string_view> texts);

inline Result<Handle<Array>> new_object_array(Thread& thread,
                                              std::initializer_list<Handle<>> elements) {
  return new_object_array(thread, std::span(elements));
}

inline Result<Handle<Array>> new_string_array(Thread& thread,
                                              std::initializer_list<std::string_view> texts) {
  return new_string_array(thread, std::span(texts));
}

}  // namespace bromo
