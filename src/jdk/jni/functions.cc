#include "jdk/jni/functions.h"

#include <cstdlib>

#include "jdk/jni/table/groups.h"
#include "objects/exceptions.h"

namespace bromo {
namespace {

jint get_version(JNIEnv* env) { return JNI_VERSION_10; }

jint get_java_vm(JNIEnv* env, JavaVM** vm) {
  *vm = java_vm();
  return JNI_OK;
}

jni::Table make_table() {
  jni::Table table{};
  table.GetVersion = get_version;
  table.GetJavaVM = get_java_vm;
  jni::add_array_functions(table);
  jni::add_call_functions(table);
  jni::add_class_functions(table);
  jni::add_exception_functions(table);
  jni::add_field_functions(table);
  jni::add_object_functions(table);
  jni::add_reference_functions(table);
  jni::add_string_functions(table);
  return table;
}

jni::Table& the_table() {
  static jni::Table table = make_table();
  return table;
}

}  // namespace

void* jni::allocate_copy(Thread& thread, size_t size, jboolean* is_copy) {
  void* copy = std::malloc(std::max<size_t>(size, 1));
  if (copy == nullptr) (void)raise(thread, Throwable::kOutOfMemoryError, "C heap space");
  if (is_copy != nullptr) *is_copy = JNI_TRUE;
  return copy;
}

const JNINativeInterface_* jni_function_table() { return &the_table(); }

void replace_jni_functions(const JNINativeInterface_& table) { the_table() = table; }

bool is_supported_jni_version(jint version) {
  switch (version) {
    case JNI_VERSION_1_1:
    case JNI_VERSION_1_2:
    case JNI_VERSION_1_4:
    case JNI_VERSION_1_6:
    case JNI_VERSION_1_8:
    case JNI_VERSION_9:
    case JNI_VERSION_10:
      return true;
    default:
      return false;
  }
}

}  // namespace bromo
