// The constraints on the constant pool (JVMS 4.4).
#pragma once

#include <cstdint>
#include <vector>

#include "classfile/format/names.h"
#include "classfile/parsing/parse_errors.h"
#include "classfile/shape.h"

namespace bromo {

class ConstantPoolChecker {
 public:
  ConstantPoolChecker(const ClassShape& shape, ParseErrors& errors)
      : shape_(shape),
        errors_(errors),
        names_(shape.major_version, errors),
        passed_(shape.constant_count()) {}

  // Checks each entry's text and what it refers to, after which the accessors are safe.
  bool check_structure();
  // Checks the names and descriptors that entries use.
  bool check_contents();

  // These check two Utf8 entries. Many members share one, so each is read once per role.
  bool check_field(CpIndex name, CpIndex descriptor);
  bool check_method(CpIndex name, CpIndex descriptor);

  // How many bootstrap methods the entries need.
  uint32_t bootstrap_methods_needed() const { return bootstrap_methods_needed_; }

 private:
  enum Role : uint8_t { kFieldName = 1, kMethodName = 2, kFieldType = 4, kMethodType = 8 };

  const uint8_t* info_at(CpIndex index) const;
  bool is_first_use(CpIndex index, Role role);
  bool refers_to(const uint8_t* operand, CpTag tag);
  bool check_structure(CpIndex index);
  bool check_method_handle_target(CpIndex index);
  bool check_contents(CpIndex index);
  bool check_name_and_type(CpIndex index);
  bool check_reference(CpIndex index, bool is_method);
  bool check_method_handle_name(CpIndex index);

  const ClassShape& shape_;
  ParseErrors& errors_;
  NameChecker names_;
  std::vector<uint8_t> passed_;  // By entry, the roles that it has been checked in.
  uint32_t bootstrap_methods_needed_ = 0;
};

}  // namespace bromo
