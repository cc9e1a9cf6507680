// JNI's operations on the pending exception.

#include "objects/exceptions.h"

#include <cstdio>

#include "jdk/jni/local_references.h"
#include "jdk/jni/table/groups.h"
#include "jdk/natives/object_access.h"
#include "objects/java_thread.h"
#include "objects/jdk_members.h"
#include "objects/strings.h"

namespace bromo::jni {
namespace {

constinit JavaMethod print_stack_trace{"java/lang/Throwable", "printStackTrace", "()V"};

jint throw_object(JNIEnv* env, jthrowable throwable) {
  VmEntry vm(env);
  const Handle<> exception = to_handle(throwable);
  if (exception.is_null()) return JNI_ERR;
  vm.finish(vm.thread.rethrow(exception));
  return JNI_OK;
}

// With no message, the constructor is the one that takes nothing.
Result<void> construct_and_throw(Thread& thread, Class& cls, const char* message) {
  const Handle<> exception = BROMO_TRY(instantiate(thread, cls));
  const std::string_view descriptor = message == nullptr ? "()V" : "(Ljava/lang/String;)V";
  Method* constructor = cls.find_method("<init>", descriptor);
  if (constructor == nullptr) {
    return raise(thread, Throwable::kNoSuchMethodError, "{}.<init>{}", cls.external_name(),
                 descriptor);
  }
  if (message == nullptr) {
    BROMO_TRY(call(thread, *constructor, exception));
  } else {
    const Handle<> text = BROMO_TRY(new_string(thread, message));
    BROMO_TRY(call(thread, *constructor, exception, text));
  }
  thread.pending_exception = exception.get();
  return {};
}

jint throw_new(JNIEnv* env, jclass cls, const char* message) {
  VmEntry vm(env);
  return to_status(construct_and_throw(vm.thread, to_class(cls), message));
}

// A collection may move the exception meanwhile, but never makes it null.
jboolean exception_check(JNIEnv* env) { return thread_of(env).has_pending_exception(); }

jthrowable exception_occurred(JNIEnv* env) {
  if (!exception_check(env)) return nullptr;
  Thread& thread = thread_of(env);
  const RunningScope running(thread);
  return static_cast<jthrowable>(new_local_reference(thread, thread.pending_exception));
}

void exception_clear(JNIEnv* env) {
  if (!exception_check(env)) return;
  Thread& thread = thread_of(env);
  const RunningScope running(thread);
  thread.pending_exception = nullptr;
}

void exception_describe(JNIEnv* env) {
  if (!exception_check(env)) return;
  Thread& thread = thread_of(env);
  const RunningScope running(thread);
  const HandleScope scope(thread);
  const Handle<> exception = thread.take_exception();
  if (is_instance(exception.get(), {"java/lang/ThreadDeath"})) return;
  std::fprintf(stderr, "Exception in thread \"%s\" ",
               java_thread::name(thread.thread_object).c_str());
  if (print_stack_trace.call_virtual(thread, exception).ok()) return;
  thread.pending_exception = nullptr;
  print_throwable(exception.get());
}

[[noreturn]] void fatal_error(JNIEnv* env, const char* message) {
  const VmEntry vm(env);
  fatal("FATAL ERROR in native method: {}", message == nullptr ? "" : message);
}

}  // namespace

void add_exception_functions(Table& table) {
  table.Throw = throw_object;
  table.ThrowNew = throw_new;
  table.ExceptionCheck = exception_check;
  table.ExceptionOccurred = exception_occurred;
  table.ExceptionClear = exception_clear;
  table.ExceptionDescribe = exception_describe;
  table.FatalError = fatal_error;
}

}  // namespace bromo::jni
