#include "jdk/jni/functions.h"

#include <cstdlib>

#include "base/jdk_release.h"
#include "base/options.h"
#include "jdk/jni/checking/call_check.h"
#include "jdk/jni/checking/checked_table.h"
#include "jdk/jni/table/groups.h"
#include "jdk/jni/vm_entry.h"
#include "objects/exceptions.h"
#include "objects/jdk_members.h"
#include "objects/strings.h"

namespace bromo {
namespace {

jint get_version(JNIEnv* env) { return jdk_release().jni_version; }

// The headers that the VM is built with end before the functions that later JDKs add.
constexpr jint kJniVersion19 = 0x130000, kJniVersion20 = 0x140000;
constexpr jint kJniVersion21 = 0x150000, kJniVersion24 = 0x180000;

jboolean is_virtual_thread(JNIEnv* env, jobject object) {
  static constinit BootClass virtual_thread{"java/lang/BaseVirtualThread"};
  VmEntry vm(env);
  return to_handle(object) && virtual_thread.is_superclass_of(*to_handle(object)->cls());
}

jlong get_string_utf_length_as_long(JNIEnv* env, jstring string) {
  VmEntry vm(env);
  return static_cast<jlong>(string_text(to_handle(string).get()).size());
}

struct FullTable : jni::Table {
  decltype(&is_virtual_thread) virtual_thread_test = is_virtual_thread;
  decltype(&get_string_utf_length_as_long) long_utf_length = get_string_utf_length_as_long;
};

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
  if (options().check_jni_calls) jni::add_checks(table);
  return table;
}

jni::Table& the_table() {
  static FullTable table{make_table()};
  return table;
}

}  // namespace

void* jni::allocate_copy(Thread& thread, size_t size, jboolean* is_copy) {
  void* copy =
      options().check_jni_calls ? allocate_guarded(size) : std::malloc(std::max<size_t>(size, 1));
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
    case kJniVersion19:
    case kJniVersion20:
    case kJniVersion21:
    case kJniVersion24:
      return version <= jdk_release().jni_version;
    default:
      return false;
  }
}

}  // namespace bromo
