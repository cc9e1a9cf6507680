// What -Xcheck:jni demands of one call from native code. A mistake that would corrupt the VM ends
// the process, and one that merely breaks the specification is a warning.
#pragma once

#include <jni.h>

#include <cstdarg>
#include <string_view>

#include "model/class.h"
#include "threads/thread.h"

namespace bromo::jni {

// When a function may be called, besides at ordinary times.
enum class Occasion : uint8_t { kOrdinary, kExceptionPending, kAlways };

// The thread is running while it exists.
class CallCheck {
 public:
  CallCheck(JNIEnv* env, std::string_view function, Occasion occasion);

  // The type of an argument says what it must be. Only a plain jobject may be null.
  template <typename T>
  void argument(T /*unused*/) const {}
  void argument(jobject object) const { resolve(object); }
  void argument(jclass cls) const { class_of(cls); }
  void argument(jstring string) const;
  void argument(jthrowable throwable) const;
  void argument(jarray array) const;
  void argument(jmethodID id) const { method_of(id); }
  void argument(jfieldID id) const { field_of(id); }

  void not_null(jobject object) const { require(object); }
  void elements(jarray array, BasicType type) const;
  void primitive_elements(jarray array) const;
  void reference_kind(jobject reference, jobjectRefType kind) const;
  void throwable_class(jclass cls) const;
  void class_name(const char* name) const;
  void critical_section_is_open() const;
  // That it is a copy from allocate_guarded, and that native code has not written past its end.
  void copy(const void* memory, bool is_freed) const;

  void field(jobject object, jfieldID id, BasicType type) const;
  void field(jclass cls, jfieldID id, BasicType type) const;

  void virtual_call(jobject receiver, jmethodID id, BasicType result) const;
  void static_call(jclass cls, jmethodID id, BasicType result) const;
  void construction(jclass cls, jmethodID id) const;
  void call_arguments(jmethodID id, const jvalue* array) const;
  void call_arguments(jmethodID id, va_list original) const;

 private:
  [[noreturn]] void fail(std::string_view mistake) const;
  void warn(std::string_view mistake) const;

  jobjectRefType kind_of(jobject reference) const;
  Object* resolve(jobject reference) const;
  Object* require(jobject reference) const;
  const Class& class_of(jclass cls) const;
  const Method& method_of(jmethodID id) const;
  const Field& field_of(jfieldID id) const;
  void field(const Class& cls, jfieldID id, BasicType type, bool is_static) const;
  void call(const Class& cls, jmethodID id, BasicType result, bool is_static) const;

  const std::string_view function_;
  Thread& thread_;
  const RunningScope running_;
  const HandleScope handles_;
};

// Like `malloc`, with known bytes after the end.
void* allocate_guarded(size_t size);

}  // namespace bromo::jni
