#include "classfile/format/names.h"

#include <algorithm>
#include <array>

#include "classfile/limits.h"
#include "classfile/versions.h"

namespace bromo {
namespace {

// Classes of characters, as bits.
constexpr uint8_t kSeparator = 1;  // . ; [
constexpr uint8_t kSlash = 2;
constexpr uint8_t kAngleBracket = 4;
constexpr uint8_t kNotInIdentifiers = 8;  // Before Java 5, names were Java identifiers.

constexpr bool is_digit(int c) { return c >= '0' && c <= '9'; }

constexpr std::array<uint8_t, 256> kCharacterClasses = [] {
  std::array<uint8_t, 256> classes{};
  for (int c = 0; c < 0x80; c++) {
    bool is_letter = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '$';
    if (!is_letter && !is_digit(c)) classes[c] = kNotInIdentifiers;
  }
  classes['.'] = classes[';'] = classes['['] = kSeparator;
  classes['/'] = kSlash;
  classes['<'] = classes['>'] = kAngleBracket | kNotInIdentifiers;
  return classes;
}();

// Nearly all text is ASCII, and a loop without branches tests for that many bytes at a time.
bool is_plain_ascii(std::string_view text) {
  uint8_t seen = 0;
  for (char c : text) seen |= static_cast<uint8_t>(c | (c - 1));
  return seen < 0x80;
}

}  // namespace

bool is_modified_utf8(std::string_view text, uint16_t major_version) {
  if (is_plain_ascii(text)) return true;
  bool allows_overlong = major_version < kVersionJava4;
  for (size_t i = 0; i < text.size();) {
    auto lead = static_cast<uint8_t>(text[i++]);
    if (lead == 0 || lead >= 0xf0 || (lead & 0xc0) == 0x80) return false;
    if (lead < 0x80) continue;
    bool has_three_bytes = lead >= 0xe0;
    uint32_t unit = lead & 0x1f;
    for (int left = has_three_bytes ? 2 : 1; left > 0; left--) {
      if (i == text.size() || (text[i] & 0xc0) != 0x80) return false;
      unit = unit << 6 | (text[i++] & 0x3f);
    }
    bool is_shortest = has_three_bytes ? unit >= 0x800 : unit >= 0x80 || unit == 0;
    if (!is_shortest && !allows_overlong) return false;
  }
  return true;
}

bool NameChecker::is_name(std::string_view name, uint8_t forbidden) const {
  if (name.empty()) return false;
  if (errors_.is_lenient()) return true;
  if (major_version_ < kVersionJava5) {
    if (is_digit(name[0])) return false;
    forbidden |= kNotInIdentifiers;
  }
  uint8_t seen = 0;
  for (char c : name) seen |= kCharacterClasses[static_cast<uint8_t>(c)];
  return (seen & forbidden) == 0;
}

bool NameChecker::is_binary_name(std::string_view name) const {
  if (!is_name(name, kSeparator)) return false;
  uint8_t doubled_slashes = 0;
  for (size_t i = 1; i < name.size(); i++) {
    doubled_slashes |=
        static_cast<uint8_t>(name[i - 1] == '/') & static_cast<uint8_t>(name[i] == '/');
  }
  bool has_outer_slash = name.front() == '/' || name.back() == '/';
  return doubled_slashes == 0 && (!has_outer_slash || major_version_ < kVersionJava5);
}

bool NameChecker::take_field_type(std::string_view& text) {
  size_t dimensions = std::min(text.find_first_not_of('['), text.size());
  if (dimensions > kMaxArrayDimensions) {
    return errors_.fail_in_file("Array type descriptor has more than 255 dimensions");
  }
  text.remove_prefix(dimensions);
  if (text.empty()) return false;
  char first = text[0];
  text.remove_prefix(1);
  if (first != 'L') return std::string_view("IZJBCDFS").find(first) != std::string_view::npos;
  size_t end = text.find(';');
  if (end == std::string_view::npos) return false;
  std::string_view name = text.substr(0, end);
  text.remove_prefix(end + 1);
  if (is_binary_name(name)) return true;
  return major_version_ >= kVersionJava5 &&
         errors_.fail_in_file("Class name is empty or contains illegal character in descriptor");
}

bool NameChecker::class_name(std::string_view name) {
  std::string_view rest = name;
  bool is_legal =
      name.starts_with('[') ? take_field_type(rest) && rest.empty() : is_binary_name(name);
  return is_legal || errors_.fail_in_file("Illegal class name \"{}\"", name);
}

bool NameChecker::field_name(std::string_view name) {
  return is_name(name, kSeparator | kSlash) ||
         errors_.fail("Illegal field name \"{}\" in class {}", name, errors_.class_name());
}

bool NameChecker::method_name(std::string_view name) {
  return name == "<init>" || name == "<clinit>" ||
         is_name(name, kSeparator | kSlash | kAngleBracket) ||
         errors_.fail("Illegal method name \"{}\" in class {}", name, errors_.class_name());
}

bool NameChecker::field_descriptor(std::string_view name, std::string_view descriptor) {
  std::string_view rest = descriptor;
  return (take_field_type(rest) && rest.empty()) || illegal_descriptor("Field", name, descriptor);
}

bool NameChecker::method_descriptor(std::string_view name, std::string_view descriptor) {
  auto is_legal = [&](std::string_view rest) {
    if (name == "<clinit>" && major_version_ >= kVersionJava7) return rest == "()V";
    if (!rest.starts_with('(')) return false;
    rest.remove_prefix(1);
    while (!rest.starts_with(')')) {
      if (!take_field_type(rest)) return false;
    }
    rest.remove_prefix(1);
    return rest == "V" || (!name.starts_with('<') && take_field_type(rest) && rest.empty());
  };
  return is_legal(descriptor) || illegal_descriptor("Method", name, descriptor);
}

bool NameChecker::illegal_descriptor(std::string_view kind, std::string_view name,
                                     std::string_view descriptor) {
  return errors_.fail("{} \"{}\" in class {} has illegal signature \"{}\"", kind, name,
                      errors_.class_name(), descriptor);
}

}  // namespace bromo
