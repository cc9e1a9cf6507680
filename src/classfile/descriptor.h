// Names and descriptors (JVMS 4.2, 4.3). All text is modified UTF-8 and already checked.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include "base/function_ref.h"
#include "classfile/types.h"

namespace bromo {

// The type that a field descriptor starting with `first` denotes; 'V' is void.
BasicType basic_type_of(char first);
char descriptor_char(BasicType type);
std::string_view primitive_name(BasicType type);  // "int"

// Steps through a method descriptor. It stays within the text even if that is malformed.
class Parameters {
 public:
  explicit Parameters(std::string_view method_descriptor) : text_(method_descriptor) {}

  bool has_next() const { return position_ < text_.size() && text_[position_] != ')'; }
  // The next parameter's field descriptor.
  std::string_view next() {
    size_t start = position_;
    size_t last = text_.size() - 1;
    while (position_ < last && text_[position_] == '[') position_++;
    if (text_[position_] == 'L') position_ = std::min(text_.find(';', position_), last);
    position_++;
    return {text_.data() + start, position_ - start};
  }
  // Returns the slots that the remaining parameters take.
  int skip_all() {
    int slots = 0;
    while (has_next()) {
      char first = next()[0];
      slots += first == 'J' || first == 'D' ? 2 : 1;
    }
    return slots;
  }
  // The return descriptor, once no parameter is left.
  std::string_view result() const { return text_.substr(std::min(position_ + 1, text_.size())); }

 private:
  std::string_view text_;
  size_t position_ = 1;
};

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
// "int, java.lang.String" for "(ILjava/lang/String;)V".
std::string source_parameter_list(std::string_view method_descriptor);
// As error messages show a method: "void a.B.run(int, java.lang.String)".
std::string source_method_name(std::string_view class_name, std::string_view name,
                               std::string_view descriptor);

}  // namespace bromo
