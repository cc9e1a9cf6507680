// The JNI functions, in the groups of the specification's chapter 4. Each file of this folder fills
// in its part of the table.
#pragma once

#include <jni.h>

#include "classfile/types.h"
#include "jdk/jni/vm_entry.h"

// Calls `apply(Name, type)` for each primitive type, as the names of JNI functions spell it.
#define BROMO_FOR_EACH_JNI_PRIMITIVE(apply) \
  apply(Boolean, jboolean);                 \
  apply(Byte, jbyte);                       \
  apply(Char, jchar);                       \
  apply(Short, jshort);                     \
  apply(Int, jint);                         \
  apply(Long, jlong);                       \
  apply(Float, jfloat);                     \
  apply(Double, jdouble)

namespace bromo::jni {

using Table = JNINativeInterface_;

void add_array_functions(Table& table);
void add_call_functions(Table& table);
void add_class_functions(Table& table);
void add_exception_functions(Table& table);
void add_field_functions(Table& table);
void add_object_functions(Table& table);
void add_reference_functions(Table& table);
void add_string_functions(Table& table);

// An ID is the member's address.
inline jmethodID to_id(Method* method) { return reinterpret_cast<jmethodID>(method); }
inline jfieldID to_id(Field* field) { return reinterpret_cast<jfieldID>(field); }
inline Method& to_method(jmethodID id) { return *reinterpret_cast<Method*>(id); }
inline Field& to_field(jfieldID id) { return *reinterpret_cast<Field*>(id); }

inline jint to_status(Result<void> result) { return result.ok() ? JNI_OK : JNI_ERR; }

// Whether `count` elements from `start` lie within `length`.
inline bool is_valid_region(jsize start, jsize count, jsize length) {
  return start >= 0 && count >= 0 && start <= length - count;
}

// Memory for a copy that native code gives back later, to be freed with `free`. Sets `*is_copy` if
// that is asked for. Null if memory is short, with OutOfMemoryError pending.
void* allocate_copy(Thread& thread, size_t size, jboolean* is_copy);

}  // namespace bromo::jni
