#include "service/management/java_arrays.h"

#include <vector>

#include "objects/strings.h"

namespace bromo::management {

Result<Handle<Array>> array_of(Thread& thread, BootClass& type, std::span<const Handle<>> objects) {
  const auto length = static_cast<int32_t>(objects.size());
  Handle<Array> array = BROMO_TRY(type.allocate_array(thread, length));
  for (int32_t i = 0; i < length; i++) store_element(array.get(), i, objects[i].get());
  return array;
}

Result<Handle<Array>> array_of_objects(Thread& thread, std::span<const Handle<>> objects) {
  static constinit BootClass object_class{"java/lang/Object"};
  return array_of(thread, object_class, objects);
}

Result<Handle<Array>> array_of_strings(Thread& thread, std::span<const std::string_view> texts) {
  static constinit BootClass string_class{"java/lang/String"};
  std::vector<Handle<>> strings;
  for (const std::string_view text : texts) strings.push_back(BROMO_TRY(new_string(thread, text)));
  return array_of(thread, string_class, strings);
}

}  // namespace bromo::management
