#include "jdk/reflection/values.h"

#include "classfile/attributes.h"
#include "objects/strings.h"

namespace bromo {
namespace {

constinit BootClass class_class{"java/lang/Class"};
constinit JavaField<> class_name{"java/lang/Class", "name"};

}  // namespace

Result<Handle<Array>> new_class_array(Thread& thread, std::span<Class* const> classes) {
  return map_to_array(thread, class_class, classes,
                      [](Class* cls) -> Result<Handle<>> { return mirror_of(*cls); });
}

Result<Handle<>> class_name_string(Thread& thread, Class& cls) {
  if (Object* known = class_name.get(cls.mirror())) return thread.handle(known);
  Handle<> name = BROMO_TRY(intern_string(thread, cls.external_name()));
  class_name.set(mirror_of(cls), name);
  return name;
}

Result<Handle<>> signature_string(Thread& thread, const ClassShape& shape, Attributes table) {
  std::optional<std::string_view> signature = generic_signature(shape, table);
  if (!signature) return Handle<>();
  return new_string(thread, *signature);
}

Result<Handle<Array>> attribute_bytes(Thread& thread, const ClassShape& shape, Attributes table,
                                      std::string_view name) {
  std::optional<std::span<const uint8_t>> info = shape.find_attribute(table, name);
  if (!info) return Handle<Array>();
  return allocate_byte_array(thread, *info);
}

}  // namespace bromo
