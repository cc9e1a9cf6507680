// JNI's string operations. Most strings are Latin-1 in the heap, so characters are always copied,
// and the "critical" functions are the ordinary ones.

#include "objects/strings.h"

#include <cstdlib>
#include <cstring>

#include "jdk/jni/table/groups.h"
#include "objects/exceptions.h"
#include "objects/string_data.h"

namespace bromo::jni {
namespace {

char16_t* as_chars(jchar* chars) { return reinterpret_cast<char16_t*>(chars); }

// AllocObject makes strings that have none.
bool has_characters(Object* string) {
  return string != nullptr && StringData::of(string).bytes.data() != nullptr;
}

jstring new_string_from_chars(JNIEnv* env, const jchar* chars, jsize length) {
  VmEntry vm(env);
  if (length < 0) {
    vm.finish(raise(vm.thread, Throwable::kNegativeArraySize, "{}", length));
    return nullptr;
  }
  const std::u16string_view view(reinterpret_cast<const char16_t*>(chars), length);
  return vm.local<jstring>(new_string(vm.thread, view));
}

jstring new_string_from_text(JNIEnv* env, const char* text) {
  if (text == nullptr) return nullptr;
  VmEntry vm(env);
  return vm.local<jstring>(new_string(vm.thread, text));
}

jsize get_length(JNIEnv* env, jstring string) {
  VmEntry vm(env);
  return string_length(to_handle(string).get());
}

jsize get_text_length(JNIEnv* env, jstring string) {
  VmEntry vm(env);
  const StringData data = StringData::of(to_handle(string).get());
  const size_t length =
      data.is_plain() ? data.length() : string_text(to_handle(string).get()).size();
  return static_cast<jsize>(std::min<size_t>(length, INT32_MAX - 1));
}

// The specification promises no terminator, but libraries count on one.
const jchar* get_chars(JNIEnv* env, jstring reference, jboolean* is_copy) {
  VmEntry vm(env);
  Object* string = to_handle(reference).get();
  if (!has_characters(string)) return nullptr;
  const int32_t length = string_length(string);
  const size_t size = (static_cast<size_t>(length) + 1) * sizeof(jchar);
  auto* copy = static_cast<jchar*>(allocate_copy(vm.thread, size, is_copy));
  if (copy == nullptr) return nullptr;
  copy_string_chars(string, 0, length, as_chars(copy));
  copy[length] = 0;
  return copy;
}

const char* get_text(JNIEnv* env, jstring reference, jboolean* is_copy) {
  VmEntry vm(env);
  const Handle<> string = to_handle(reference);
  if (!has_characters(string.get())) return nullptr;
  const std::string text = string_text(string.get());
  auto* copy = static_cast<char*>(allocate_copy(vm.thread, text.size() + 1, is_copy));
  if (copy != nullptr) std::memcpy(copy, text.c_str(), text.size() + 1);
  return copy;
}

template <typename Char>
void release_copy(JNIEnv* env, jstring string, const Char* copy) {
  std::free(const_cast<Char*>(copy));
}

Result<void> check_region(Thread& thread, Object* string, jsize start, jsize count) {
  if (is_valid_region(start, count, string_length(string))) return {};
  return raise(thread, Throwable::kStringIndexOutOfBounds);
}

void get_region(JNIEnv* env, jstring reference, jsize start, jsize count, jchar* buffer) {
  VmEntry vm(env);
  Object* string = to_handle(reference).get();
  if (!check_region(vm.thread, string, start, count).ok()) return;
  copy_string_chars(string, start, count, as_chars(buffer));
}

// It writes a terminator too, which the JDK's own libraries count on.
void get_text_region(JNIEnv* env, jstring reference, jsize start, jsize count, char* buffer) {
  VmEntry vm(env);
  Object* string = to_handle(reference).get();
  if (!check_region(vm.thread, string, start, count).ok() || buffer == nullptr) return;
  if (const StringData data = StringData::of(string); data.is_plain()) {
    buffer[data.bytes.copy(buffer, count, start)] = '\0';
    return;
  }
  std::u16string chars(count, u'\0');
  copy_string_chars(string, start, count, chars.data());
  const std::string text = to_modified_utf8(chars);
  std::memcpy(buffer, text.c_str(), text.size() + 1);
}

}  // namespace

void add_string_functions(Table& table) {
  table.NewString = new_string_from_chars;
  table.GetStringLength = get_length;
  table.GetStringChars = get_chars;
  table.ReleaseStringChars = release_copy<jchar>;
  table.GetStringCritical = get_chars;
  table.ReleaseStringCritical = release_copy<jchar>;
  table.GetStringRegion = get_region;
  table.NewStringUTF = new_string_from_text;
  table.GetStringUTFLength = get_text_length;
  table.GetStringUTFChars = get_text;
  table.ReleaseStringUTFChars = release_copy<char>;
  table.GetStringUTFRegion = get_text_region;
}

}  // namespace bromo::jni
