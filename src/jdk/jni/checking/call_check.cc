#include "jdk/jni/checking/call_check.h"

#include <unistd.h>

#include <cstdlib>
#include <mutex>
#include <unordered_map>

#include "base/logging/log_file.h"
#include "classfile/descriptor.h"
#include "jdk/jni/local_references.h"
#include "jdk/jni/table/groups.h"
#include "model/member_validity.h"
#include "objects/jdk_members.h"
#include "threads/frame.h"

namespace bromo::jni {
namespace {

constexpr std::string_view kGuard = "\xab\xcd\xef\xab\xcd\xef\xab\xcd\xef\xab\xcd\xef\xab\xcd\xef";

constinit BootClass string_class{"java/lang/String"};
constinit BootClass any_throwable{"java/lang/Throwable"};

struct Copies {
  std::mutex mutex;
  std::unordered_map<const void*, size_t> sizes;
};

Copies& copies() {
  static Copies all;
  return all;
}

[[noreturn]] void fail_in(std::string_view function, std::string_view mistake) {
  fatal("FATAL ERROR in native method: {} {}", function, mistake);
}

Thread& own_thread(JNIEnv* env, std::string_view function) {
  if (Thread::current() == nullptr) fail_in(function, "is called on a thread that is not attached");
  if (env != env_of(*Thread::current())) fail_in(function, "is given another thread's JNIEnv");
  return thread_of(env);
}

std::string_view type_name(BasicType type) {
  return type == BasicType::kReference ? "an object" : primitive_name(type);
}

}  // namespace

CallCheck::CallCheck(JNIEnv* env, std::string_view function, Occasion occasion)
    : function_(function),
      thread_(own_thread(env, function)),
      running_(thread_),
      handles_(thread_) {
  if (occasion == Occasion::kOrdinary && thread_.has_pending_exception()) {
    warn(fmt::format("is called with an exception pending: {}",
                     thread_.pending_exception->cls()->external_name()));
  }
  if (occasion != Occasion::kAlways && thread_.critical_depth > 0) {
    warn("is called between GetPrimitiveArrayCritical and its release");
  }
}

void CallCheck::fail(std::string_view mistake) const { fail_in(function_, mistake); }

void CallCheck::warn(std::string_view mistake) const {
  std::string text = fmt::format("WARNING in native method: {} {}\n", function_, mistake);
  for (JavaFrames frames(thread_); !frames.done(); frames.next()) {
    const Method& method = frames.method();
    text += fmt::format("\tat {}.{}\n", method.holder->external_name(), method.name());
  }
  write_fully(STDERR_FILENO, text);
}

jobjectRefType CallCheck::kind_of(jobject reference) const {
  const jobjectRefType kind = kind_of_reference(thread_, reference);
  const bool was_deleted = kind == JNILocalRefType && to_handle(reference).is_null();
  return was_deleted ? JNIInvalidRefType : kind;
}

Object* CallCheck::resolve(jobject reference) const {
  if (reference != nullptr && kind_of(reference) == JNIInvalidRefType) {
    fail("is given a reference that was deleted, or is of another thread or an ended call");
  }
  return to_handle(reference).get();
}

Object* CallCheck::require(jobject reference) const {
  Object* object = resolve(reference);
  if (object == nullptr) fail("is given null");
  return object;
}

const Class& CallCheck::class_of(jclass cls) const {
  const Class& actual = *require(cls)->cls();
  if (actual.kind != ObjectKind::kMirror) fail("needs a class, not a " + actual.source_name());
  return to_class(cls);
}

const Method& CallCheck::method_of(jmethodID id) const {
  if (!is_method(reinterpret_cast<Method*>(id))) fail("is given an invalid method ID");
  return to_method(id);
}

const Field& CallCheck::field_of(jfieldID id) const {
  if (!is_field(reinterpret_cast<Field*>(id))) fail("is given an invalid field ID");
  return to_field(id);
}

void CallCheck::argument(jstring string) const {
  const Class& actual = *require(string)->cls();
  if (!string_class.is(actual)) fail("needs a string, not a " + actual.source_name());
}

void CallCheck::argument(jthrowable throwable) const {
  const Class& actual = *require(throwable)->cls();
  if (!any_throwable.is_superclass_of(actual)) fail("cannot throw a " + actual.source_name());
}

void CallCheck::throwable_class(jclass cls) const {
  const Class& thrown = class_of(cls);
  if (!any_throwable.is_superclass_of(thrown)) fail("cannot throw a " + thrown.source_name());
}

void CallCheck::argument(jarray array) const {
  const Class& actual = *require(array)->cls();
  if (!actual.is_array()) fail("needs an array, not a " + actual.source_name());
}

void CallCheck::elements(jarray array, BasicType type) const {
  argument(array);
  const Class& actual = *require(array)->cls();
  if (actual.basic_type != type) fail("is given a " + actual.source_name());
}

void CallCheck::primitive_elements(jarray array) const {
  const Class& actual = *require(array)->cls();
  if (actual.kind != ObjectKind::kPrimitiveArray) fail("is given a " + actual.source_name());
}

void CallCheck::reference_kind(jobject reference, jobjectRefType kind) const {
  if (reference != nullptr && kind_of(reference) != kind)
    fail("is given another kind of reference");
}

void CallCheck::class_name(const char* name) const {
  const std::string_view text = name == nullptr ? "" : name;
  if (text.find('.') != std::string_view::npos || (text.starts_with('L') && text.ends_with(';'))) {
    warn(fmt::format("needs a name like java/lang/String, not {}", text));
  }
}

void CallCheck::critical_section_is_open() const {
  if (thread_.critical_depth == 0) fail("has nothing to release");
}

void CallCheck::copy(const void* memory, bool is_freed) const {
  if (memory == nullptr) return;
  const std::scoped_lock lock(copies().mutex);
  const auto found = copies().sizes.find(memory);
  if (found == copies().sizes.end())
    fail("is given memory that is no copy, or was released before");
  if (std::string_view(static_cast<const char*>(memory) + found->second, kGuard.size()) != kGuard) {
    fail("finds that native code wrote past the last element");
  }
  if (is_freed) copies().sizes.erase(found);
}

void CallCheck::field(jobject object, jfieldID id, BasicType type) const {
  field(*require(object)->cls(), id, type, false);
}

void CallCheck::field(jclass cls, jfieldID id, BasicType type) const {
  field(class_of(cls), id, type, true);
}

void CallCheck::field(const Class& cls, jfieldID id, BasicType type, bool is_static) const {
  const Field& field = field_of(id);
  const auto refuse = [&](std::string_view reason) {
    fail(fmt::format("is given {}.{}, which {}", field.holder->external_name(), field.name(),
                     reason));
  };
  if (field.is_static() != is_static) refuse(is_static ? "is not static" : "is static");
  if (field.type != type) refuse(fmt::format("holds {}", type_name(field.type)));
  if (!cls.is_subtype_of(*field.holder)) refuse("is no field of " + cls.external_name());
}

// A null receiver is an exception, as in Java.
void CallCheck::virtual_call(jobject receiver, jmethodID id, BasicType result) const {
  if (const Object* object = resolve(receiver)) call(*object->cls(), id, result, false);
}

void CallCheck::static_call(jclass cls, jmethodID id, BasicType result) const {
  call(class_of(cls), id, result, true);
}

void CallCheck::construction(jclass cls, jmethodID id) const {
  if (method_of(id).name() != "<init>") fail("needs a constructor");
  call(class_of(cls), id, BasicType::kVoid, false);
}

// It is common, and harmless, to drop a result or to ask for one that is then not used.
void CallCheck::call(const Class& cls, jmethodID id, BasicType result, bool is_static) const {
  const Method& method = method_of(id);
  const auto refuse = [&](std::string_view reason) {
    fail(fmt::format("is given {}, which {}", method.source_name(), reason));
  };
  if (method.is_static() != is_static) refuse(is_static ? "is not static" : "is static");
  if (!cls.is_subtype_of(*method.holder)) refuse("is no method of " + cls.external_name());
  if (result == BasicType::kVoid || method.return_type == BasicType::kVoid) return;
  if ((result == BasicType::kReference) != (method.return_type == BasicType::kReference)) {
    refuse(fmt::format("returns {}", type_name(method.return_type)));
  }
}

void CallCheck::call_arguments(jmethodID id, const jvalue* array) const {
  for (Parameters each(method_of(id).descriptor()); each.has_next(); array++) {
    if (basic_type_of(each.next()[0]) == BasicType::kReference) resolve(array->l);
  }
}

// Integers and references are passed alike, and apart from floating-point numbers.
void CallCheck::call_arguments(jmethodID id, va_list original) const {
  va_list list;
  va_copy(list, original);
  for (Parameters each(method_of(id).descriptor()); each.has_next();) {
    const BasicType type = basic_type_of(each.next()[0]);
    if (type == BasicType::kFloat || type == BasicType::kDouble) {
      (void)va_arg(list, jdouble);
    } else if (jobject word = va_arg(list, jobject); type == BasicType::kReference) {
      resolve(word);
    }
  }
  va_end(list);
}

void* allocate_guarded(size_t size) {
  auto* memory = static_cast<char*>(std::malloc(size + kGuard.size()));
  if (memory == nullptr) return nullptr;
  kGuard.copy(memory + size, kGuard.size());
  const std::scoped_lock lock(copies().mutex);
  copies().sizes[memory] = size;
  return memory;
}

}  // namespace bromo::jni
