#include "classfile/format/constant_pool_check.h"

#include <algorithm>

#include "classfile/big_endian.h"
#include "classfile/versions.h"

namespace bromo {

const uint8_t* ConstantPoolChecker::info_at(CpIndex index) const {
  return &shape_.bytes[shape_.constant_offsets[to_number(index)] + 1];
}

bool ConstantPoolChecker::check_structure() {
  for (size_t i = 1; i < shape_.constant_count(); i++) {
    if (!check_structure(static_cast<CpIndex>(i))) return false;
  }
  return true;
}

bool ConstantPoolChecker::refers_to(const uint8_t* operand, CpTag tag) {
  return shape_.tag_at(read_index(operand)) == tag ||
         errors_.fail_in_file("Invalid constant pool index {}", read_u2(operand));
}

bool ConstantPoolChecker::check_structure(CpIndex index) {
  const uint8_t* info = info_at(index);
  switch (shape_.tag_at(index)) {
    case CpTag::kUtf8:
      return is_modified_utf8(shape_.utf8_at(index), shape_.major_version) ||
             errors_.fail_in_file("Illegal UTF8 string in constant pool");
    case CpTag::kClass:
    case CpTag::kString:
    case CpTag::kMethodType:
      return refers_to(info, CpTag::kUtf8);
    case CpTag::kFieldref:
    case CpTag::kMethodref:
    case CpTag::kInterfaceMethodref:
      return refers_to(info, CpTag::kClass) && refers_to(info + 2, CpTag::kNameAndType);
    case CpTag::kNameAndType:
      return refers_to(info, CpTag::kUtf8) && refers_to(info + 2, CpTag::kUtf8);
    case CpTag::kMethodHandle:
      return check_method_handle_target(index);
    case CpTag::kDynamic:
    case CpTag::kInvokeDynamic:
      bootstrap_methods_needed_ = std::max(bootstrap_methods_needed_, read_u2(info) + 1U);
      return refers_to(info + 2, CpTag::kNameAndType);
    default:
      return true;
  }
}

// JVMS 4.4.8.
bool ConstantPoolChecker::check_method_handle_target(CpIndex index) {
  auto [kind, member] = shape_.method_handle_at(index);
  CpTag tag = shape_.tag_at(member);
  auto require = [&](bool is_met, std::string_view what) {
    return is_met || errors_.fail("Invalid constant pool index {} in class file {} (not {})",
                                  to_number(member), errors_.class_name(), what);
  };
  switch (kind) {
    case ReferenceKind::kGetField:
    case ReferenceKind::kGetStatic:
    case ReferenceKind::kPutField:
    case ReferenceKind::kPutStatic:
      return require(tag == CpTag::kFieldref, "a field");
    case ReferenceKind::kInvokeVirtual:
    case ReferenceKind::kNewInvokeSpecial:
      return require(tag == CpTag::kMethodref, "a method");
    case ReferenceKind::kInvokeStatic:
    case ReferenceKind::kInvokeSpecial:
      return require(tag == CpTag::kMethodref || (tag == CpTag::kInterfaceMethodref &&
                                                  shape_.major_version >= kVersionJava8),
                     "a method");
    case ReferenceKind::kInvokeInterface:
      return require(tag == CpTag::kInterfaceMethodref, "an interface method");
  }
  return errors_.fail_in_file("Bad method handle kind at constant pool index {}", to_number(index));
}

bool ConstantPoolChecker::check_contents() {
  for (size_t i = 1; i < shape_.constant_count(); i++) {
    if (!check_contents(static_cast<CpIndex>(i))) return false;
  }
  return true;
}

bool ConstantPoolChecker::check_contents(CpIndex index) {
  CpTag tag = shape_.tag_at(index);
  switch (tag) {
    case CpTag::kClass:
      return names_.class_name(shape_.class_name_at(index));
    case CpTag::kNameAndType:
      return check_name_and_type(index);
    case CpTag::kFieldref:
    case CpTag::kDynamic:
      return check_reference(index, false);
    case CpTag::kMethodref:
      if (shape_.member_at(index).name == "<clinit>") {
        return errors_.fail_in_file("Bad method name at constant pool index {}", to_number(index));
      }
      return check_reference(index, true);
    case CpTag::kInterfaceMethodref:
    case CpTag::kInvokeDynamic:
      return check_reference(index, true);
    case CpTag::kMethodHandle:
      return check_method_handle_name(index);
    case CpTag::kMethodType:
      return names_.method_descriptor("", shape_.text_at(index));
    case CpTag::kModule:
    case CpTag::kPackage:
      return errors_.fail_in_file("Unknown constant tag {}", to_number(tag));
    default:
      return true;
  }
}

bool ConstantPoolChecker::check_name_and_type(CpIndex index) {
  CpIndex name = read_index(info_at(index));
  CpIndex descriptor = read_index(info_at(index) + 2);
  for (CpIndex part : {name, descriptor}) {
    if (!shape_.utf8_at(part).empty()) continue;
    return errors_.fail("Illegal zero length constant pool entry at {} in class {}",
                        to_number(part), errors_.class_name());
  }
  bool is_method = shape_.utf8_at(descriptor)[0] == '(';
  return is_method ? check_method(name, descriptor) : check_field(name, descriptor);
}

// The NameAndType entry gets its own check, so it only has to be of the right kind.
bool ConstantPoolChecker::check_reference(CpIndex index, bool is_method) {
  auto [name, descriptor] = shape_.name_and_type_at(read_index(info_at(index) + 2));
  return descriptor.starts_with('(') == is_method ||
         names_.illegal_descriptor(is_method ? "Method" : "Field", name, descriptor);
}

bool ConstantPoolChecker::check_method_handle_name(CpIndex index) {
  auto [kind, member] = shape_.method_handle_at(index);
  if (kind < ReferenceKind::kInvokeVirtual) return true;
  std::string_view name = shape_.member_at(member).name;
  if (kind == ReferenceKind::kNewInvokeSpecial) {
    return name == "<init>" ||
           errors_.fail_in_file("Bad constructor name at constant pool index {}",
                                to_number(member));
  }
  return !name.starts_with('<') ||
         errors_.fail_in_file("Bad method name at constant pool index {}", to_number(member));
}

// A failed check ends the parse, so an entry can be marked before it has passed.
bool ConstantPoolChecker::is_first_use(CpIndex index, Role role) {
  uint8_t& roles = passed_[to_number(index)];
  bool is_first = (roles & role) == 0;
  roles |= role;
  return is_first;
}

bool ConstantPoolChecker::check_field(CpIndex name, CpIndex descriptor) {
  std::string_view text = shape_.utf8_at(name);
  if (is_first_use(name, kFieldName) && !names_.field_name(text)) return false;
  return !is_first_use(descriptor, kFieldType) ||
         names_.field_descriptor(text, shape_.utf8_at(descriptor));
}

bool ConstantPoolChecker::check_method(CpIndex name, CpIndex descriptor) {
  std::string_view text = shape_.utf8_at(name);
  if (is_first_use(name, kMethodName) && !names_.method_name(text)) return false;
  bool is_initializer = text[0] == '<';  // Which has stricter rules.
  if (!is_first_use(descriptor, kMethodType) && !is_initializer) return true;
  return names_.method_descriptor(text, shape_.utf8_at(descriptor));
}

}  // namespace bromo
