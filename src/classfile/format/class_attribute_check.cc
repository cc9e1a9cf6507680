// A class's flags, and its InnerClasses, EnclosingMethod, BootstrapMethods and Record attributes.
#include <algorithm>
#include <array>

#include "classfile/format/attribute_check.h"
#include "classfile/format/modifiers.h"
#include "classfile/versions.h"

namespace bromo {
namespace {

// JVMS table 4.4-C.
bool is_loadable(CpTag tag) {
  return (tag >= CpTag::kInteger && tag <= CpTag::kString) ||
         (tag >= CpTag::kMethodHandle && tag <= CpTag::kDynamic);
}

}  // namespace

bool check_class_flags(const ClassShape& shape, AccessFlags flags, ParseErrors& errors) {
  if (flags.has(AccessFlags::kModule) && shape.major_version >= kVersionJava9) {
    return errors.fail_as(ParseResult::Error::kNoClassDefFound,
                          "{} is not a class because access_flag ACC_MODULE is set",
                          errors.class_name());
  }
  return are_legal_class_flags(flags, shape.major_version) || errors.is_lenient() ||
         errors.fail("Illegal class modifiers in class {}: 0x{:X}", errors.class_name(),
                     flags.bits);
}

bool AttributeChecker::check_inner_classes(ByteReader& info) {
  std::vector<std::array<uint16_t, 4>> entries;
  for (int count = info.u2(); count > 0; count--) {
    CpIndex inner = info.index(), outer = info.index(), name = info.index();
    AccessFlags flags{info.u2()};
    if (info.is_overrun()) return errors_.truncated();
    auto bad_type = [&](std::string_view item, CpIndex index) {
      return errors_.fail_in_file("{} {} has bad constant type", item, to_number(index));
    };
    if (!is(inner, CpTag::kClass)) return bad_type("inner_class_info_index", inner);
    if (!is_absent_or(outer, CpTag::kClass)) return bad_type("outer_class_info_index", outer);
    if (!is_absent_or(name, CpTag::kUtf8)) return bad_type("inner_name_index", name);
    if (outer != CpIndex{0} && shape_.class_name_at(outer).starts_with('[')) {
      return errors_.fail_in_file("Outer class is an array class in InnerClasses attribute");
    }
    if (inner == outer) return errors_.fail_in_file("Class is both outer and inner class");
    if (!check_class_flags(shape_, flags, errors_)) return false;
    entries.push_back({to_number(inner), to_number(outer), to_number(name), flags.bits});
  }
  if (shape_.major_version < kVersionJava5) return true;
  std::ranges::sort(entries);
  return std::ranges::adjacent_find(entries) == entries.end() ||
         errors_.fail_in_file("Duplicate entry in InnerClasses attribute");
}

bool AttributeChecker::check_enclosing_method(ByteReader& info) {
  if (!is(info.index(), CpTag::kClass)) {
    return errors_.fail_in_file(
        "Invalid or out-of-bounds class index in EnclosingMethod attribute");
  }
  return is_absent_or(info.index(), CpTag::kNameAndType) ||
         errors_.fail_in_file("Invalid or out-of-bounds method index in EnclosingMethod attribute");
}

bool AttributeChecker::check_bootstrap_methods(ByteReader& info, const uint8_t* end) {
  uint16_t count = info.u2();
  if (count < pool_.bootstrap_methods_needed()) {
    return errors_.fail_in_file("Short length on BootstrapMethods");
  }
  for (; count > 0; count--) {
    CpIndex method = info.index();
    ByteReader arguments(info.bytes(info.u2() * sizeof(CpIndex)));
    if (info.is_overrun() || info.position() > end) {
      return errors_.fail_in_file(
          "Invalid BootstrapMethods num_bootstrap_methods or "
          "num_bootstrap_arguments value");
    }
    if (!is(method, CpTag::kMethodHandle)) {
      return errors_.fail_in_file("bootstrap_method_index {} has bad constant type",
                                  to_number(method));
    }
    while (arguments.remaining() > 0) {
      CpIndex argument = arguments.index();
      if (is_loadable(shape_.tag_at(argument))) continue;
      return errors_.fail_in_file("argument_index {} has bad constant type", to_number(argument));
    }
  }
  return true;
}

bool AttributeChecker::check_record(ByteReader& info) {
  for (int count = info.u2(); count > 0; count--) {
    CpIndex name = info.index(), descriptor = info.index();
    if (info.is_overrun()) break;
    if (!is(name, CpTag::kUtf8)) {
      return errors_.fail_in_file("Invalid constant pool index {} for name in Record attribute",
                                  to_number(name));
    }
    if (!is(descriptor, CpTag::kUtf8)) {
      return errors_.fail_in_file(
          "Invalid constant pool index {} for descriptor in Record attribute",
          to_number(descriptor));
    }
    if (!pool_.check_field(name, descriptor)) return false;
    if (!check_table(info, {AttributeOwner::kRecordComponent})) return false;
  }
  return true;
}

}  // namespace bromo
