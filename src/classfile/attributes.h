// The attributes that are needed too rarely to deserve room in a shape (JVMS 4.7).
#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "classfile/shape.h"

namespace bromo {

struct BootstrapMethod {
  CpIndex method_handle;
  std::vector<CpIndex> arguments;
};
struct InnerClassEntry {
  CpIndex inner_class, outer_class, inner_name;
  AccessFlags flags;
};
struct EnclosingMethod {
  CpIndex class_index, name_and_type;
};
struct RecordComponent {
  std::string_view name, descriptor;
  Attributes attributes;
};
struct MethodParameter {
  CpIndex name;
  AccessFlags flags;
};

struct LineNumber {
  uint16_t original_offset, line;
};
struct LocalVariable {
  uint16_t original_offset, length;
  std::string_view name, descriptor;
  uint16_t slot;
};

BootstrapMethod bootstrap_method(const ClassShape& shape, uint16_t index);
// Empty if the entries contradict each other, as on HotSpot: reflection would go round in circles.
std::vector<InnerClassEntry> inner_classes(const ClassShape& shape);
std::optional<EnclosingMethod> enclosing_method(const ClassShape& shape);
CpIndex nest_host(const ClassShape& shape);
std::vector<CpIndex> nest_members(const ClassShape& shape);
std::optional<std::vector<CpIndex>> permitted_subclasses(const ClassShape& shape);
std::optional<std::vector<RecordComponent>> record_components(const ClassShape& shape);
std::optional<std::string_view> source_file(const ClassShape& shape);
std::optional<std::string_view> generic_signature(const ClassShape& shape, Attributes table);

std::vector<CpIndex> declared_exceptions(const ClassShape& shape, const MethodShape& method);
std::optional<std::vector<MethodParameter>> method_parameters(const ClassShape& shape,
                                                              const MethodShape& method);
// The bytecode as the class file has it, which the offsets in attributes refer to.
std::span<const uint8_t> original_code(const ClassShape& shape, const MethodShape& method);
std::vector<LineNumber> line_numbers(const ClassShape& shape, const MethodShape& method);
std::vector<LocalVariable> local_variables(const ClassShape& shape, const MethodShape& method);
// The same for the variables that have a generic type, which stands in for `descriptor`.
std::vector<LocalVariable> local_variable_types(const ClassShape& shape, const MethodShape& method);
// The offset in ClassShape::bytes of what follows the constants.
size_t constant_pool_end(const ClassShape& shape);
// -1 if the method has no line table.
int line_number(const ClassShape& shape, const MethodShape& method, Bci bci);

}  // namespace bromo
