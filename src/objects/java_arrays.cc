#include "objects/java_arrays.h"

#include "objects/strings.h"

namespace bromo {
namespace {

constinit BootClass object_class{"java/lang/Object"};
constinit BootClass string_class{"java/lang/String"};

}  // namespace

Result<Handle<Array>> new_array_of(Thread& thread, BootClass& element_class,
                                   std::span<const Handle<>> elements) {
  return map_to_array(thread, element_class, elements,
                      [](Handle<> element) -> Result<Handle<>> { return element; });
}

Result<Handle<Array>> new_object_array(Thread& thread, std::span<const Handle<>> elements) {
  return new_array_of(thread, object_class, elements);
}

Result<Handle<Array>> new_string_array(Thread& thread, std::span<const std::string_view> texts) {
  return map_to_array(thread, string_class, texts,
                      [&](std::string_view text) { return new_string(thread, text); });
}

}  // namespace bromo
