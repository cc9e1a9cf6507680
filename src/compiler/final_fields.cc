#include "compiler/final_fields.h"

#include "classfile/descriptor.h"
#include "model/class.h"

namespace bromo {
namespace {

bool trusts_final_fields(const Class& cls) {
  if (cls.is_hidden || (cls.super != nullptr && cls.super->name == "java/lang/Record")) return true;
  if (!cls.is_trusted) return false;
  std::string_view package = package_of(cls.name);
  return package == "java/lang" || package == "java/lang/invoke" ||
         package == "jdk/internal/foreign" || cls.name.starts_with("java/util/Optional") ||
         cls.name.starts_with("java/util/ImmutableCollections$") ||
         (package == "java/util/concurrent/atomic" && cls.name.ends_with("FieldUpdaterImpl"));
}

}  // namespace

bool is_truly_final(const Field& field) {
  return field.flags.is_final() && !field.is_static() && trusts_final_fields(*field.holder) &&
         !is_call_site_target(field);
}

bool is_call_site_target(const Field& field) {
  return field.holder->name == "java/lang/invoke/CallSite" && field.name() == "target";
}

bool is_standard_stream(const Field& field) {
  return field.holder->name == "java/lang/System" && field.descriptor().starts_with("Ljava/io/");
}

bool may_be_private(const Field& field, bool is_object_private) {
  const Class& holder = *field.holder;
  if (field.is_static()) return !holder.is_trusted && field.shape->constant_value == CpIndex{0};
  if (!holder.is_trusted) return is_object_private;
  if (package_of(holder.name) == "java/lang/invoke") return field.name().starts_with("arg");
  return is_object_private && holder.name != "java/lang/Enum" &&
         !holder.name.ends_with("FieldUpdaterImpl");
}

}  // namespace bromo
