// java.lang.String. "Text" is modified UTF-8, as in class files and JNI.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "threads/thread.h"

namespace bromo {

// Malformed bytes are taken as Latin-1, and four-byte sequences of standard UTF-8 are accepted.
Result<Handle<>> new_string(Thread& thread, std::string_view text);
Result<Handle<>> new_string(Thread& thread, std::u16string_view chars);

Result<Handle<>> intern_string(Thread& thread, std::string_view text);
Handle<> intern_string(Thread& thread, Handle<> string);

// None of these reaches a safepoint.
int32_t string_length(Object* string);
void copy_string_chars(Object* string, int32_t start, int32_t count, char16_t* out);
std::u16string string_chars(Object* string);
std::string string_text(Object* string);

std::string to_modified_utf8(std::u16string_view chars);
std::u16string from_modified_utf8(std::string_view text);

}  // namespace bromo
