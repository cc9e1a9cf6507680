// Names and descriptors (JVMS 4.2, 4.3). All text is modified UTF-8 and already checked.
#pragma once

#include <string>
#include <string_view>

#include "base/function_ref.h"
#include "classfile/types.h"

namespace bromo {

// The type that a field descriptor starting with `first` denotes; 'V' is void.
BasicType basic_type_of(char first);
char descriptor_char(BasicType type);
std::string_view primitive_name(BasicType type);  // "int"

// Calls `visit` with each parameter's field descriptor.
void for_each_parameter(std::string_view method_descriptor,
                        FunctionRef<void(std::string_view)> visit);
std::string_view return_descriptor(std::string_view method_descriptor);
int parameter_count(std::string_view method_descriptor);
int parameter_slots(std::string_view method_descriptor);

// "Ljava/lang/String;" becomes "java/lang/String". An array's name is its descriptor.
std::string_view class_name_of(std::string_view reference_descriptor);
// "java/lang" for "java/lang/String"; empty for the unnamed package.
std::string_view package_of(std::string_view class_name);

std::string to_dotted(std::string_view name);
std::string to_slashed(std::string_view name);
// As in source code: "java.lang.String[]" for "[Ljava/lang/String;".
std::string source_type_name(std::string_view field_descriptor);
// As error messages show a method: "void a.B.run(int, java.lang.String)".
std::string source_method_name(std::string_view class_name, std::string_view name,
                               std::string_view descriptor);

}  // namespace bromo
