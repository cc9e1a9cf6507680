#include "classfile/descriptor.h"

#include <algorithm>

#include "base/bits.h"

namespace bromo {
namespace {

constexpr int index_of(BasicType type) { return to_number(type) - to_number(BasicType::kBoolean); }

}  // namespace

char descriptor_char(BasicType type) { return "ZCFDBSIJLV"[index_of(type)]; }

std::string_view primitive_name(BasicType type) {
  static constexpr char kNames[][10] = {"boolean", "char", "float", "double",    "byte",
                                        "short",   "int",  "long",  "reference", "void"};
  return kNames[index_of(type)];
}

BasicType basic_type_of(char first) {
  switch (first) {
    case 'Z':
      return BasicType::kBoolean;
    case 'C':
      return BasicType::kChar;
    case 'F':
      return BasicType::kFloat;
    case 'D':
      return BasicType::kDouble;
    case 'B':
      return BasicType::kByte;
    case 'S':
      return BasicType::kShort;
    case 'I':
      return BasicType::kInt;
    case 'J':
      return BasicType::kLong;
    case 'V':
      return BasicType::kVoid;
    default:
      return BasicType::kReference;
  }
}

void for_each_parameter(std::string_view method_descriptor,
                        FunctionRef<void(std::string_view)> visit) {
  for (Parameters parameters(method_descriptor); parameters.has_next();) visit(parameters.next());
}

// A class name may contain ')', so the parameters have to be walked.
std::string_view return_descriptor(std::string_view method_descriptor) {
  Parameters parameters(method_descriptor);
  while (parameters.has_next()) parameters.next();
  return parameters.result();
}

int parameter_count(std::string_view method_descriptor) {
  int count = 0;
  for (Parameters parameters(method_descriptor); parameters.has_next(); parameters.next()) count++;
  return count;
}

int parameter_slots(std::string_view method_descriptor) {
  return Parameters(method_descriptor).skip_all();
}

std::string_view class_name_of(std::string_view reference_descriptor) {
  if (reference_descriptor[0] != 'L') return reference_descriptor;
  return reference_descriptor.substr(1, reference_descriptor.size() - 2);
}

std::string_view package_of(std::string_view class_name) {
  size_t slash = class_name.rfind('/');
  return class_name.substr(0, slash == std::string_view::npos ? 0 : slash);
}

std::string to_dotted(std::string_view name) {
  std::string result(name);
  std::ranges::replace(result, '/', '.');
  return result;
}

std::string to_slashed(std::string_view name) {
  std::string result(name);
  std::ranges::replace(result, '.', '/');
  return result;
}

std::string source_type_name(std::string_view field_descriptor) {
  size_t dimensions = field_descriptor.find_first_not_of('[');
  if (dimensions == std::string_view::npos) return std::string(field_descriptor);  // From JNI.
  std::string_view element = field_descriptor.substr(dimensions);
  std::string name = element[0] == 'L' ? to_dotted(class_name_of(element))
                                       : std::string(primitive_name(basic_type_of(element[0])));
  for (size_t i = 0; i < dimensions; i++) name += "[]";
  return name;
}

std::string source_parameter_list(std::string_view method_descriptor) {
  std::string list;
  for (Parameters parameters(method_descriptor); parameters.has_next();) {
    if (!list.empty()) list += ", ";
    list += source_type_name(parameters.next());
  }
  return list;
}

std::string source_method_name(std::string_view class_name, std::string_view name,
                               std::string_view descriptor) {
  return source_type_name(return_descriptor(descriptor)) + ' ' + to_dotted(class_name) + '.' +
         std::string(name) + '(' + source_parameter_list(descriptor) + ')';
}

}  // namespace bromo
