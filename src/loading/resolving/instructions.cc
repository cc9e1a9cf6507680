// Links the operands of field and invoke instructions: resolution, and then the linking exceptions
// that JVMS 6.5 gives for each instruction.
#include "classfile/descriptor.h"
#include "classfile/versions.h"
#include "loading/resolution.h"
#include "loading/resolving/member_rules.h"
#include "objects/exceptions.h"

namespace bromo {
namespace {

std::string_view static_text(bool is_static) { return is_static ? "static" : "non-static"; }

// Several instructions may share an entry, so their ready bits add up.
void publish(Class& from, CpIndex index, const void* target, uint32_t info) {
  std::atomic<Resolution>& entry = from.resolved[to_number(index)].value;
  Resolution old = entry.load();
  while (!entry.compare_exchange_weak(
      old, {static_cast<uint32_t>(address_of(target)), old.info | info})) {
  }
}

uint32_t field_info(const Field& field) {
  return field.offset << Resolution::kOffsetShift |
         uint32_t{to_number(field.type)} << Resolution::kTypeShift |
         (field.flags.is_volatile() ? Resolution::kIsVolatile : 0) |
         (field.flags.is_final() ? Resolution::kIsFinal : 0);
}

std::string_view initializer_of(const Field& field) {
  return field.is_static() ? "<clinit>" : "<init>";
}

Thrown raise_forbidden_write(Thread& thread, const Method& caller, const Class& named,
                             const Field& field) {
  std::string origin = &caller.holder->original() != field.holder
                           ? fmt::format("class ({}) than the field's declaring class",
                                         caller.holder->external_name())
                           : fmt::format("method ({}) than the initializer method {} ",
                                         caller.name(), initializer_of(field));
  return raise(thread, Throwable::kIllegalAccessError,
               "Update to {} final field {}.{} attempted from a different {}",
               static_text(field.is_static()), named.external_name(), field.name(), origin);
}

Thrown raise_wrong_kind_of_method(Thread& thread, Op op, const Method& method) {
  std::string_view expectation = "Expected instance not static";
  if (op == Op::kInvokestatic) expectation = "Expected static";
  if (op == Op::kInvokevirtual) expectation = "Expecting non-static";
  return raise(thread, Throwable::kIncompatibleClassChangeError, "{} method '{}'", expectation,
               method.source_name());
}

Result<Method*> resolve_operand(Thread& thread, Class& from, Class& named, Op op, CpIndex index) {
  Resolution known = from.resolved[to_number(index)].load();
  if (known.target != 0 && (known.info & Resolution::kIsSite) == 0) return known.as<Method>();
  auto [class_index, name, descriptor] = from.shape->member_at(index);
  bool wants_interface = from.shape->tag_at(index) == CpTag::kInterfaceMethodref;
  if (wants_interface != named.is_interface() &&
      (op == Op::kInvokestatic || op == Op::kInvokespecial)) {
    return raise(thread, Throwable::kIncompatibleClassChangeError,
                 "Method '{}' must be {} constant",
                 source_method_name(named.name, name, descriptor),
                 wants_interface ? "Methodref" : "InterfaceMethodref");
  }
  if (wants_interface) return resolve_interface_method(thread, &from, named, name, descriptor);
  return resolve_method(thread, &from, named, name, descriptor);
}

}  // namespace

bool is_forbidden_write(const Method& caller, Op op, const Field& field) {
  if (!field.flags.is_final() || (op != Op::kPutfield && op != Op::kPutstatic)) return false;
  if (&caller.holder->original() != field.holder) return true;
  return caller.holder->shape->major_version >= kVersionJava9 &&
         caller.name() != initializer_of(field);
}

Result<Field*> link_field_instruction(Thread& thread, Method& caller, Op op, CpIndex index) {
  Class& from = *caller.holder;
  auto [class_index, name, descriptor] = from.shape->member_at(index);
  Class& named = *BROMO_TRY(resolve_class(thread, from, class_index));
  auto* field = from.resolved[to_number(index)].load().as<Field>();
  if (field == nullptr) field = BROMO_TRY(resolve_field(thread, &from, named, name, descriptor));
  if (field->is_static() != wants_static(op)) {
    return raise(thread, Throwable::kIncompatibleClassChangeError, "Expected {} field {}.{}",
                 static_text(wants_static(op)), named.external_name(), name);
  }
  if (is_forbidden_write(caller, op, *field)) {
    return raise_forbidden_write(thread, caller, named, *field);
  }
  // Whatever may be written may be read, and whatever is not final may be written.
  Op read = field->is_static() ? Op::kGetstatic : Op::kGetfield;
  Op write = field->is_static() ? Op::kPutstatic : Op::kPutfield;
  uint32_t ready =
      Resolution::ready_bit(read) | Resolution::ready_bit(field->flags.is_final() ? op : write);
  publish(from, index, field, field_info(*field) | ready);
  return field;
}

Result<Method*> link_invoke_instruction(Thread& thread, Method& caller, Op op, CpIndex index) {
  Class& from = *caller.holder;
  Class& named = *BROMO_TRY(resolve_class(thread, from, from.shape->member_at(index).class_index));
  Method* resolved = BROMO_TRY(resolve_operand(thread, from, named, op, index));
  if (resolved->is_static() != wants_static(op)) {
    return raise_wrong_kind_of_method(thread, op, *resolved);
  }
  if (is_signature_polymorphic(*resolved)) return resolved;
  Method* selected = resolved;
  if (op == Op::kInvokespecial) {
    selected = BROMO_TRY(select_special(thread, &from.original(), named, *resolved));
  }
  uint32_t ready = selected == resolved ? Resolution::ready_bit(op) : 0;
  publish(from, index, resolved, static_cast<uint32_t>(address_of(&named)) | ready);
  return selected;
}

}  // namespace bromo
