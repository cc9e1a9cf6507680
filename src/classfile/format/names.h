// The grammar of text in a class file: modified UTF-8, names and descriptors (JVMS 4.2 to 4.4.7).
#pragma once

#include <cstdint>
#include <string_view>

#include "classfile/parsing/parse_errors.h"

namespace bromo {

bool is_modified_utf8(std::string_view text, uint16_t major_version);

class NameChecker {
 public:
  NameChecker(uint16_t major_version, ParseErrors& errors)
      : major_version_(major_version), errors_(errors) {}

  bool class_name(std::string_view name);
  bool field_name(std::string_view name);
  bool method_name(std::string_view name);
  // These take the member's name for the message, and for the rules on initialisers.
  bool field_descriptor(std::string_view name, std::string_view descriptor);
  bool method_descriptor(std::string_view name, std::string_view descriptor);
  bool illegal_descriptor(std::string_view kind, std::string_view name,
                          std::string_view descriptor);

 private:
  // True if `name` is not empty and has no character of the `forbidden` classes.
  bool is_name(std::string_view name, uint8_t forbidden) const;
  bool is_binary_name(std::string_view name) const;
  // Removes one field descriptor from the front of `text`.
  bool take_field_type(std::string_view& text);

  uint16_t major_version_;
  ParseErrors& errors_;
};

}  // namespace bromo
