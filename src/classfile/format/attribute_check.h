// The constraints on attributes (JVMS 4.7). An attribute is ignored where the specification does
// not define it, and in class files older than it is.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "classfile/byte_reader.h"
#include "classfile/format/constant_pool_check.h"
#include "classfile/parsing/parse_errors.h"
#include "classfile/shape.h"

namespace bromo {

// The class, member or record component that a table of attributes belongs to.
struct AttributeOwner {
  enum Kind : uint8_t { kClass = 1, kField = 2, kMethod = 4, kCode = 8, kRecordComponent = 16 };

  Kind kind;
  AccessFlags flags;
  std::string_view descriptor;  // Of a field.
  int argument_slots = 0;       // Of a method.
};

bool check_class_flags(const ClassShape& shape, AccessFlags flags, ParseErrors& errors);

class AttributeChecker {
 public:
  AttributeChecker(const ClassShape& shape, ConstantPoolChecker& pool, ParseErrors& errors)
      : shape_(shape), pool_(pool), errors_(errors) {}

  // Reads and checks one table.
  bool check_table(ByteReader& reader, const AttributeOwner& owner);

 private:
  enum class Known : uint8_t;
  class KnownSet;
  struct Rule;
  // An entry of a LocalVariableTable or LocalVariableTypeTable, without its type.
  struct Variable {
    uint16_t start, length;
    CpIndex name;
    uint16_t slot;
    auto operator<=>(const Variable&) const = default;
  };

  const Rule* find_rule(std::string_view name, const AttributeOwner& owner) const;
  bool check_presence(KnownSet present, const AttributeOwner& owner);
  bool check_info(const Rule& rule, ByteReader info, uint32_t length, const AttributeOwner& owner);
  bool wrong_length(const Rule& rule, uint32_t length);
  bool check_contents(const Rule& rule, ByteReader& info, uint32_t length,
                      const AttributeOwner& owner);

  bool is(CpIndex index, CpTag tag) const { return shape_.tag_at(index) == tag; }
  bool is_absent_or(CpIndex index, CpTag tag) const {
    return index == CpIndex{0} || is(index, tag);
  }
  bool check_text(ByteReader& info, std::string_view attribute);
  bool check_class(ByteReader& info, std::string_view role);
  bool check_class_list(ByteReader& info, std::string_view role);
  bool check_constant_value(ByteReader& info, std::string_view descriptor);
  bool check_inner_classes(ByteReader& info);
  bool check_enclosing_method(ByteReader& info);
  bool check_bootstrap_methods(ByteReader& info, const uint8_t* end);
  bool check_record(ByteReader& info);

  bool check_code(ByteReader& info, const AttributeOwner& method);
  bool check_handlers(ByteReader& info);
  bool check_line_numbers(ByteReader& info);
  bool check_variables(ByteReader& info, bool has_generic_types);
  bool check_variables_agree();

  const ClassShape& shape_;
  ConstantPoolChecker& pool_;
  ParseErrors& errors_;

  // Of the Code attribute that is being checked.
  uint32_t code_length_ = 0;
  uint16_t max_locals_ = 0;
  std::vector<Variable> variables_, generic_variables_;
};

}  // namespace bromo
