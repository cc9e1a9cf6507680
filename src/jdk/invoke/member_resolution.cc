#include "jdk/invoke/member_resolution.h"

#include <string>

#include "jdk/reflection/members.h"
#include "loading/life_cycle.h"
#include "loading/member_lookup.h"
#include "loading/resolution.h"
#include "objects/exceptions.h"
#include "objects/strings.h"
#include "runtime/linker_methods.h"
#include "runtime/member_name.h"

namespace bromo {
namespace {

constinit BootClass object_class{"java/lang/Object"};
constinit BootClass method_type_class{"java/lang/invoke/MethodType"};
constinit JavaField<Mirror*> type_result{"java/lang/invoke/MethodType", "rtype"};
constinit JavaField<Array*> type_parameters{"java/lang/invoke/MethodType", "ptypes"};

// What an unresolved MemberName asks for.
struct Request {
  bool is_field() const { return kind <= ReferenceKind::kPutStatic; }

  ReferenceKind kind;
  Class* named;
  std::string name, descriptor;
};

// `type` is a Class, a MethodType or already a descriptor.
std::string descriptor_of(Object* type) {
  if (type->cls()->kind == ObjectKind::kMirror) {
    return static_cast<Mirror*>(type)->mirrored()->descriptor();
  }
  if (!method_type_class.is(*type->cls())) return string_text(type);
  Array* parameters = type_parameters.get(type);
  std::string descriptor = "(";
  for (int32_t i = 0; i < parameters->length(); i++) {
    descriptor += descriptor_of(load_element(parameters, i));
  }
  return descriptor + ')' + descriptor_of(type_result.get(type));
}

Result<Request> read_request(Thread& thread, Handle<> member) {
  if (member_name::clazz.get(member) == nullptr || member_name::name.get(member) == nullptr ||
      member_name::type.get(member) == nullptr) {
    return raise(thread, Throwable::kIllegalArgument, "nothing to resolve");
  }
  Request request{
      member_name::reference_kind(member.get()), member_name::clazz.get(member)->mirrored(),
      string_text(member_name::name.get(member)), descriptor_of(member_name::type.get(member))};
  if (request.named->is_array()) request.named = BROMO_TRY(object_class.load(thread));
  BROMO_TRY(link_class(thread, *request.named));
  return request;
}

Thrown raise_unresolved(Thread& thread, const Request& request) {
  if (request.is_field())
    return raise(thread, Throwable::kNoSuchFieldError, "field resolution failed");
  return raise(thread, Throwable::kNoSuchMethodError, "method resolution failed");
}

// The library checks access to a field itself, and that both classes see the same type for it.
Result<void> resolve_as_field(Thread& thread, Handle<> member, const Request& request) {
  Field* field =
      BROMO_TRY(resolve_field(thread, nullptr, *request.named, request.name, request.descriptor));
  bool is_setter = request.kind >= ReferenceKind::kPutField;
  member_name::set_field(member.get(), *field, is_setter, is_trusted_final(*field));
  return {};
}

Result<Method*> find_method(Thread& thread, const Request& request, Class* caller) {
  bool as_interface =
      request.kind == ReferenceKind::kInvokeInterface ||
      (request.kind != ReferenceKind::kInvokeVirtual && request.named->is_interface());
  auto resolve = as_interface ? resolve_interface_method : resolve_method;
  Method* method =
      BROMO_TRY(resolve(thread, caller, *request.named, request.name, request.descriptor));
  if (!is_signature_polymorphic(*method)) return method;
  // The library makes its own invokers for the other signature-polymorphic methods.
  std::optional<MethodKind> kind = linker_kind(*method);
  if (!kind) return raise_unresolved(thread, request);
  return linker_method(thread, *kind, request.descriptor);
}

Result<void> resolve_as_method(Thread& thread, Handle<> member, const Request& request,
                               Class* caller) {
  Method* method = BROMO_TRY(find_method(thread, request, caller));
  if (method->is_static() != (request.kind == ReferenceKind::kInvokeStatic)) {
    return raise(thread, Throwable::kIncompatibleClassChangeError, "{} method '{}'",
                 method->is_static() ? "Expecting non-static" : "Expected static",
                 method->source_name());
  }
  if (request.kind != ReferenceKind::kInvokeSpecial) {
    member_name::set_method(member.get(), *method, *request.named);
    return {};
  }
  method = BROMO_TRY(select_special(thread, caller, *request.named, *method));
  member_name::set_special_method(member.get(), *method);
  return {};
}

Result<void> resolve(Thread& thread, Handle<> member, const Request& request, Class* caller) {
  if (request.named->is_primitive() || request.name == "<clinit>") {
    return raise_unresolved(thread, request);
  }
  if (request.is_field()) return resolve_as_field(thread, member, request);
  return resolve_as_method(thread, member, request, caller);
}

// The library looks for a ready-made method before it generates a lambda form, and often there is
// none. Seeing that here saves making an exception to throw away.
bool is_surely_missing(const Request& request) {
  return request.kind == ReferenceKind::kInvokeStatic && request.name.find("linkTo") != 0 &&
         lookup_method(*request.named, request.name, request.descriptor) == nullptr;
}

}  // namespace

Result<Handle<>> resolve_member_name(Thread& thread, Handle<> member, Class* caller,
                                     bool is_speculative) {
  if (member_name::target.get(member) != 0) return member;
  Request request = BROMO_TRY(read_request(thread, member));
  if (is_speculative && is_surely_missing(request)) return Handle<>();
  if (resolve(thread, member, request, caller).ok()) return member;
  if (!is_speculative || !is_pending(thread, Throwable::kLinkageError)) return Thrown{};
  thread.take_exception();
  return Handle<>();
}

}  // namespace bromo
