#include "runtime/member_name.h"

namespace bromo::member_name {
namespace {

constexpr int kReferenceKindShift = 24;
constexpr int32_t kReferenceKindMask = 0xf;

void set(Object* member, const void* address, Class& declaring, int32_t bits, ReferenceKind kind) {
  target.set(member, static_cast<uint32_t>(address_of(address)));
  clazz.set(member, declaring.mirror());
  flags.set(member, bits | to_number(kind) << kReferenceKindShift);
}

void set_call(Object* member, Method& method, Class& declaring, ReferenceKind kind) {
  int32_t bits = method.flags.bits | (method.name() == "<init>" ? kIsConstructor : kIsMethod);
  if (method.has(VmAnnotation::kCallerSensitive)) bits |= kIsCallerSensitive;
  set(member, &method, declaring, bits, kind);
}

}  // namespace

ReferenceKind reference_kind(Object* member) {
  return static_cast<ReferenceKind>(flags.get(member) >> kReferenceKindShift & kReferenceKindMask);
}

Method* method(Object* member) {
  if ((flags.get(member) & (kIsMethod | kIsConstructor)) == 0) return nullptr;
  return pointer_at<Method>(target.get(member));
}

Field* field(Object* member) {
  return (flags.get(member) & kIsField) == 0 ? nullptr : pointer_at<Field>(target.get(member));
}

void set_method(Object* member, Method& method, Class& named) {
  Class& holder = *method.holder;
  if (method.is_static()) return set_call(member, method, holder, ReferenceKind::kInvokeStatic);
  if (method.dispatch == Dispatch::kDirect || holder.flags.is_final()) {
    return set_special_method(member, method);
  }
  if (holder.is_interface() && named.is_interface()) {
    return set_call(member, method, holder, ReferenceKind::kInvokeInterface);
  }
  // The library takes an interface's method that a class inherits for a method of that class.
  set_call(member, method, holder.is_interface() ? named : holder, ReferenceKind::kInvokeVirtual);
}

void set_special_method(Object* member, Method& method) {
  set_call(member, method, *method.holder, ReferenceKind::kInvokeSpecial);
}

void set_field(Object* member, Field& field, bool is_setter, bool is_trusted_final) {
  ReferenceKind getter = field.is_static() ? ReferenceKind::kGetStatic : ReferenceKind::kGetField;
  ReferenceKind setter = field.is_static() ? ReferenceKind::kPutStatic : ReferenceKind::kPutField;
  int32_t bits = field.flags.bits | kIsField | (is_trusted_final ? kIsTrustedFinal : 0);
  set(member, &field, *field.holder, bits, is_setter ? setter : getter);
}

}  // namespace bromo::member_name
