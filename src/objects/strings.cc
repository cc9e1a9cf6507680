#include "objects/strings.h"

#include <algorithm>
#include <cstring>

#include "objects/jdk_members.h"
#include "objects/string_data.h"

namespace bromo {
namespace {

constexpr int8_t kLatin1 = 0, kUtf16 = 1;

constinit BootClass string_class{"java/lang/String"};
constinit JavaField<Array*> string_value{"java/lang/String", "value"};
constinit JavaField<int8_t> string_coder{"java/lang/String", "coder"};

Result<Handle<>> make_string(Thread& thread, StringData data) {
  HandleScope scope(thread);
  Handle<> string = BROMO_TRY(allocate_instance(thread, *BROMO_TRY(string_class.load(thread))));
  std::span bytes(reinterpret_cast<const uint8_t*>(data.bytes.data()), data.bytes.size());
  string_value.set(string, BROMO_TRY(allocate_byte_array(thread, bytes)));
  string_coder.set(string, data.is_latin1 ? kLatin1 : kUtf16);
  return scope.escape(string);
}

// JVMS 4.4.7.
void append_modified_utf8(std::string& text, char16_t c) {
  if (c != 0 && c < 0x80) return text.push_back(static_cast<char>(c));
  if (c < 0x800) {
    text.push_back(static_cast<char>(0xc0 | c >> 6));
  } else {
    text.push_back(static_cast<char>(0xe0 | c >> 12));
    text.push_back(static_cast<char>(0x80 | (c >> 6 & 0x3f)));
  }
  text.push_back(static_cast<char>(0x80 | (c & 0x3f)));
}

// Takes one sequence off the front of `text`, or else its first byte.
char32_t take_code_point(std::string_view& text) {
  auto first = static_cast<uint8_t>(text[0]);
  size_t length = std::countl_one(first);
  auto is_continuation = [](char byte) { return (byte & 0xc0) == 0x80; };
  if (length < 2 || length > 4 || length > text.size() ||
      !std::ranges::all_of(text.substr(1, length - 1), is_continuation)) {
    text.remove_prefix(1);
    return first;
  }
  char32_t code_point = first & (0x7f >> length);
  for (char byte : text.substr(1, length - 1)) code_point = code_point << 6 | (byte & 0x3f);
  text.remove_prefix(length);
  return code_point;
}

}  // namespace

StringData StringData::of(Object* string) {
  Array* value = string_value.get(string);
  if (value == nullptr) return {{}, true};  // Allocated, but never constructed.
  return {{value->data<char>(), static_cast<size_t>(value->length())},
          string_coder.get(string) == kLatin1};
}

bool StringData::is_plain() const {
  return is_latin1 && is_ascii(bytes) && bytes.find('\0') == std::string_view::npos;
}

bool is_ascii(std::string_view text) {
  char all_bits = 0;
  for (char byte : text) all_bits |= byte;
  return (all_bits & 0x80) == 0;
}

Result<Handle<>> new_string(Thread& thread, std::string_view text) {
  if (is_ascii(text)) return make_string(thread, {text, true});
  return new_string(thread, from_modified_utf8(text));
}

Result<Handle<>> new_string(Thread& thread, std::u16string_view chars) {
  if (std::ranges::all_of(chars, [](char16_t c) { return c <= UINT8_MAX; })) {
    return make_string(thread, {std::string(chars.begin(), chars.end()), true});
  }
  return make_string(thread,
                     {{reinterpret_cast<const char*>(chars.data()), chars.size() * 2}, false});
}

int32_t string_length(Object* string) {
  return static_cast<int32_t>(StringData::of(string).length());
}

void copy_string_chars(Object* string, int32_t start, int32_t count, char16_t* out) {
  StringData data = StringData::of(string);
  for (int32_t i = 0; i < count; i++) out[i] = data[start + i];
}

std::u16string string_chars(Object* string) {
  int32_t length = string_length(string);
  std::u16string chars(length, 0);
  copy_string_chars(string, 0, length, chars.data());
  return chars;
}

std::string string_text(Object* string) {
  StringData data = StringData::of(string);
  return data.is_plain() ? std::string(data.bytes) : to_modified_utf8(string_chars(string));
}

std::string to_modified_utf8(std::u16string_view chars) {
  std::string text;
  text.reserve(chars.size());
  for (char16_t c : chars) append_modified_utf8(text, c);
  return text;
}

std::u16string from_modified_utf8(std::string_view text) {
  constexpr char32_t kFirstSupplementary = 0x10000;
  std::u16string chars;
  chars.reserve(text.size());
  while (!text.empty()) {
    char32_t code_point = take_code_point(text);
    if (code_point >= kFirstSupplementary) {
      chars.push_back(0xd800 | ((code_point - kFirstSupplementary) >> 10 & 0x3ff));
      code_point = 0xdc00 | (code_point & 0x3ff);
    }
    chars.push_back(static_cast<char16_t>(code_point));
  }
  return chars;
}

}  // namespace bromo
