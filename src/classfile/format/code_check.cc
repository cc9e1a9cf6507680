// The Code attribute and the tables within it. The instructions are left to the verifier.
#include <algorithm>

#include "classfile/format/attribute_check.h"
#include "classfile/limits.h"
#include "classfile/versions.h"

namespace bromo {

bool AttributeChecker::check_code(ByteReader& info, const AttributeOwner& method) {
  info.u2();  // max_stack
  max_locals_ = info.u2();
  code_length_ = info.u4();
  if (info.is_overrun()) return errors_.truncated();
  if (method.argument_slots > max_locals_) {
    return errors_.fail_in_file("Arguments can't fit into locals");
  }
  if (code_length_ == 0 || code_length_ > kMaxCodeLength) {
    return errors_.fail_in_file("Invalid method Code length {}", code_length_);
  }
  info.skip(code_length_);
  variables_.clear();
  generic_variables_.clear();
  return check_handlers(info) && check_table(info, {AttributeOwner::kCode}) &&
         check_variables_agree();
}

bool AttributeChecker::check_handlers(ByteReader& info) {
  for (int count = info.u2(); count > 0; count--) {
    uint16_t start = info.u2(), end = info.u2(), handler = info.u2();
    CpIndex catch_type = info.index();
    if (info.is_overrun()) return errors_.truncated();
    if (start >= end || end > code_length_) {
      return errors_.fail_in_file("Illegal exception table range");
    }
    if (handler >= code_length_) return errors_.fail_in_file("Illegal exception table handler");
    if (!is_absent_or(catch_type, CpTag::kClass)) {
      return errors_.fail_in_file("Catch type in exception table has bad constant type");
    }
  }
  return true;
}

bool AttributeChecker::check_line_numbers(ByteReader& info) {
  for (int count = info.u2(); count > 0 && !info.is_overrun(); count--) {
    if (info.u2() >= code_length_) return errors_.fail_in_file("Invalid pc in LineNumberTable");
    info.u2();  // line_number
  }
  return true;
}

bool AttributeChecker::check_variables(ByteReader& info, bool has_generic_types) {
  std::string_view table = has_generic_types ? "LocalVariableTypeTable" : "LocalVariableTable";
  for (int count = info.u2(); count > 0; count--) {
    uint16_t start = info.u2(), length = info.u2();
    CpIndex name = info.index(), type = info.index();
    uint16_t slot = info.u2();
    if (info.is_overrun()) return errors_.truncated();
    if (start >= code_length_) {
      return errors_.fail_in_file("Invalid start_pc {} in {}", start, table);
    }
    if (uint32_t{start} + length > code_length_) {
      return errors_.fail_in_file("Invalid length {} in {}", length, table);
    }
    for (CpIndex index : {name, type}) {
      if (is(index, CpTag::kUtf8)) continue;
      return errors_.fail_in_file("{} index {} in {} has bad constant type",
                                  index == name ? "Name" : "Signature", to_number(index), table);
    }
    if (!has_generic_types && !pool_.check_field(name, type)) return false;
    std::string_view descriptor = shape_.utf8_at(type);
    int slots = !has_generic_types && (descriptor == "J" || descriptor == "D") ? 2 : 1;
    if (slot + slots > max_locals_) {
      return errors_.fail_in_file("Invalid index {} in {}", slot, table);
    }
    (has_generic_types ? generic_variables_ : variables_).push_back({start, length, name, slot});
  }
  return true;
}

// No variable is listed twice, and one with a generic type has a plain type too.
bool AttributeChecker::check_variables_agree() {
  if (variables_.empty() || shape_.major_version < kVersionJava5) return true;
  auto is_free_of_repeats = [&](std::vector<Variable>& variables, std::string_view table) {
    std::ranges::sort(variables);
    auto repeat = std::ranges::adjacent_find(variables);
    return repeat == variables.end() ||
           errors_.fail_in_file("Duplicated {} attribute entry for '{}'", table,
                                shape_.utf8_at(repeat->name));
  };
  if (!is_free_of_repeats(variables_, "LocalVariableTable")) return false;
  for (const Variable& variable : generic_variables_) {
    if (std::ranges::binary_search(variables_, variable)) continue;
    return errors_.fail("LVTT entry for '{}' in class file {} does not match any LVT entry",
                        shape_.utf8_at(variable.name), errors_.class_name());
  }
  return is_free_of_repeats(generic_variables_, "LocalVariableTypeTable");
}

}  // namespace bromo
