// Field and method resolution by name (JVMS 5.4.3.2 to 5.4.3.4): look the member up, check access,
// and impose the loading constraints.
#include "classfile/descriptor.h"
#include "loading/access.h"
#include "loading/error_text.h"
#include "loading/failures.h"
#include "loading/loaders/loader_state.h"
#include "loading/loaders/namespaces.h"
#include "loading/member_lookup.h"
#include "loading/resolution.h"
#include "loading/resolving/member_rules.h"
#include "objects/exceptions.h"

namespace bromo {
namespace {

std::string_view restriction_text(AccessFlags flags) {
  if (flags.is_protected()) return "protected ";
  return flags.is_private() ? "private " : "";
}

// `member` is its kind and name.
Thrown raise_inaccessible(Thread& thread, const Class& accessor, const Class& holder,
                          AccessFlags flags, const std::string& member) {
  std::string nest_errors;
  for (const Class* cls : {&accessor, &holder}) {
    const Failure* failure = find_failure(*cls, FailedStep::kNestHost);
    if (failure == nullptr || !flags.is_private()) continue;
    nest_errors += (nest_errors.empty() ? "" : ", ") + failure->note;
  }
  return raise(thread, Throwable::kIllegalAccessError, "class {} tried to access {}{}{} ({}){}",
               accessor.external_name(), flags.is_abstract() ? "abstract " : "",
               restriction_text(flags), member, origins_text(accessor, holder),
               nest_errors.empty() ? "" : ", (" + nest_errors + ")");
}

Result<void> check_field(Thread& thread, Class& accessor, const Class& named, const Field& field) {
  Class& holder = *field.holder;
  if (!BROMO_TRY(can_access_member(thread, accessor, named, holder, field.flags))) {
    return raise_inaccessible(thread, accessor, holder, field.flags,
                              fmt::format("field {}.{}", holder.external_name(), field.name()));
  }
  std::string_view type = constrain_loaders(*accessor.loader, *holder.loader, field.descriptor());
  if (type.empty()) return {};
  return raise(thread, Throwable::kLinkageError,
               "loader constraint violation: when resolving field \"{}\" of type {}, the class "
               "loader {} of the current class, {}, and the class loader {} for the field's "
               "defining {}, {}, have different Class objects for type {} ({}; {})",
               field.name(), to_dotted(type), accessor.loader->description,
               accessor.external_name(), holder.loader->description, kind_text(holder),
               holder.external_name(), to_dotted(type), origin_text(thread, accessor),
               origin_text(thread, holder));
}

Result<void> check_method(Thread& thread, Class& accessor, const Class& named,
                          const Method& method) {
  Class& holder = *method.holder;
  if (!is_array_clone(named, method.name()) &&
      !BROMO_TRY(can_access_member(thread, accessor, named, holder, method.flags))) {
    return raise_inaccessible(thread, accessor, holder, method.flags,
                              fmt::format("method '{}'", method.source_name()));
  }
  std::string_view type = constrain_loaders(*accessor.loader, *holder.loader, method.descriptor());
  if (type.empty()) return {};
  return raise(thread, Throwable::kLinkageError,
               "loader constraint violation: when resolving {} '{}' the class loader {} of the "
               "current class, {}, and the class loader {} for the method's defining class, {}, "
               "have different Class objects for the type {} used in the signature ({}; {})",
               named.is_interface() ? "interface method" : "method",
               source_method_name(named.name, method.name(), method.descriptor()),
               accessor.loader->description, accessor.name, holder.loader->description, holder.name,
               type, origin_text(thread, accessor), origin_text(thread, holder));
}

bool may_declare_polymorphic_methods(const Class& cls) {
  return cls.name == "java/lang/invoke/MethodHandle" || cls.name == "java/lang/invoke/VarHandle";
}

Method* lookup_polymorphic_method(const Class& named, std::string_view name) {
  const Class* holder = named.display[1];  // Both extend Object.
  if (holder == nullptr || !may_declare_polymorphic_methods(*holder)) return nullptr;
  for (Method& method : holder->methods) {
    if (method.name() == name && is_signature_polymorphic(method)) return &method;
  }
  return nullptr;
}

Result<Method*> checked(Thread& thread, Class* accessor, const Class& named, Method* method,
                        NameAndType wanted) {
  if (method == nullptr) {
    return raise(thread, Throwable::kNoSuchMethodError, "'{}'",
                 source_method_name(named.name, wanted.name, wanted.descriptor));
  }
  if (accessor != nullptr) BROMO_TRY(check_method(thread, *accessor, named, *method));
  return method;
}

}  // namespace

Result<Field*> resolve_field(Thread& thread, Class* accessor, Class& named, std::string_view name,
                             std::string_view descriptor) {
  Field* field = lookup_field(named, name, descriptor);
  if (field == nullptr) return raise_message(thread, Throwable::kNoSuchFieldError, name);
  if (accessor != nullptr) BROMO_TRY(check_field(thread, *accessor, named, *field));
  return field;
}

Result<Method*> resolve_method(Thread& thread, Class* accessor, Class& named, std::string_view name,
                               std::string_view descriptor) {
  if (named.is_interface()) {
    return raise(thread, Throwable::kIncompatibleClassChangeError,
                 "Found interface {}, but class was expected", named.external_name());
  }
  Method* method = lookup_method(named, name, descriptor);
  if (method == nullptr) method = lookup_polymorphic_method(named, name);
  return checked(thread, accessor, named, method, {name, descriptor});
}

Result<Method*> resolve_interface_method(Thread& thread, Class* accessor, Class& named,
                                         std::string_view name, std::string_view descriptor) {
  if (!named.is_interface()) {
    return raise(thread, Throwable::kIncompatibleClassChangeError,
                 "Found class {}, but interface was expected", named.external_name());
  }
  Method* method = lookup_interface_method(named, name, descriptor);
  return checked(thread, accessor, named, method, {name, descriptor});
}

// JVMS 2.9.3.
bool is_signature_polymorphic(const Method& method) {
  return method.flags.is_native() && method.flags.has(AccessFlags::kVarargs) &&
         may_declare_polymorphic_methods(*method.holder) &&
         method.descriptor().starts_with("([Ljava/lang/Object;)");
}

}  // namespace bromo
