// The way in from native code, for JNI functions and the JVM_* functions that the JDK imports.
//
//   BROMO_EXPORT jstring JVM_InternString(JNIEnv* env, jstring string) {
//     VmEntry vm(env);
//     return vm.local<jstring>(intern_string(vm.thread, to_handle(string)));
//   }
#pragma once

#include <jni.h>

#include "model/class.h"
#include "threads/thread.h"

#define BROMO_EXPORT extern "C" JNIEXPORT

namespace bromo {

inline Thread& thread_of(JNIEnv* env) {
  return *static_cast<Thread*>(reinterpret_cast<ThreadLocals*>(env));
}
inline JNIEnv* env_of(Thread& thread) {
  return reinterpret_cast<JNIEnv*>(static_cast<ThreadLocals*>(&thread));
}

// The thread must be running.
Handle<> resolve_weak_reference(jobject reference);

template <typename T = Object>
Handle<T> to_handle(jobject reference) {
  if ((address_of(reference) & kWeakReferenceTag) != 0)
    return resolve_weak_reference(reference).as<T>();
  return Handle<T>(reinterpret_cast<Object**>(reference));
}

inline Class& to_class(jclass mirror) { return *to_handle<Mirror>(mirror)->mirrored(); }

// Makes the thread running, and frees the handles made meanwhile. An exception that was pending
// before is set aside, and comes back unless a new one was raised.
class VmEntry {
 public:
  explicit VmEntry(JNIEnv* env);
  // For the functions that are not given a JNIEnv. The calling thread must be attached.
  VmEntry();
  ~VmEntry();
  VmEntry(const VmEntry&) = delete;
  VmEntry& operator=(const VmEntry&) = delete;

  // The function's result as a local reference; null for null or after an exception. It frees every
  // other handle, so it is the last thing that a function does.
  template <typename J = jobject>
  J local(Object* object) {
    return static_cast<J>(make_result(object));
  }
  template <typename J = jobject, typename T>
  J local(Handle<T> handle) {
    return local<J>(handle.get());
  }
  template <typename J = jobject, typename T>
  J local(const Result<Handle<T>>& result) {
    return local<J>(result.ok() ? result.value().get() : nullptr);
  }
  jclass local(const Result<Class*>& result) {
    return local<jclass>(result.ok() && result.value() != nullptr ? result.value()->mirror()
                                                                  : nullptr);
  }

  // For a function that returns nothing: an exception simply stays pending.
  void finish(Result<void> /*unused*/) const {}

  Thread& thread;

 private:
  jobject make_result(Object* object);

  Object** handle_top_;
  Handle<> earlier_exception_;
};

}  // namespace bromo
