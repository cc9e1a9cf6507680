// A view of the characters inside a java.lang.String. Good until the next safepoint.
#pragma once

#include <string_view>

#include "model/object.h"

namespace bromo {

struct StringData {
  static StringData of(Object* string);

  size_t length() const { return is_latin1 ? bytes.size() : bytes.size() / 2; }
  char16_t operator[](size_t index) const {
    if (is_latin1) return static_cast<uint8_t>(bytes[index]);
    return reinterpret_cast<const char16_t*>(bytes.data())[index];
  }
  // Whether the bytes are also the string's modified UTF-8.
  bool is_plain() const;
  // Equal strings have equal data, since one that fits Latin-1 is never stored as UTF-16.
  bool operator==(const StringData&) const = default;

  std::string_view bytes;
  bool is_latin1;
};

bool is_ascii(std::string_view text);

}  // namespace bromo
