#include "jdk/stack/callers.h"

#include <vector>

#include "jdk/jni/vm_entry.h"
#include "jdk/reflection/values.h"
#include "loading/loader.h"
#include "objects/backtrace.h"
#include "objects/exceptions.h"
#include "threads/frame.h"

namespace bromo {
namespace {

constinit BootClass platform_loader_class{"jdk/internal/loader/ClassLoaders$PlatformClassLoader"};

Result<Handle<Array>> class_context(Thread& thread) {
  std::vector<Class*> classes;
  for (JavaFrames frames(thread); !frames.done(); frames.next()) {
    const Method& method = frames.method();
    if (!method.flags.is_native() && !is_intermediary(method)) classes.push_back(method.holder);
  }
  return new_class_array(thread, classes);
}

Handle<> latest_user_defined_loader(Thread& thread) {
  for (JavaFrames frames(thread); !frames.done(); frames.next()) {
    const Class& holder = *frames.method().holder;
    if (holder.is_magic_accessor) continue;
    Handle<> loader = loader_object(*holder.loader);
    if (!loader.is_null() && !platform_loader_class.is(*loader->cls())) return loader;
  }
  return {};
}

}  // namespace

Result<Object*> caller_class(Thread& thread) {
  JavaFrames frames(thread);
  frames.next();
  if (frames.done()) return nullptr;
  if (!frames.method().has(VmAnnotation::kCallerSensitive)) {
    return raise(thread, Throwable::kInternalError,
                 "CallerSensitive annotation expected at frame 1");
  }
  for (frames.next(); !frames.done(); frames.next()) {
    if (!is_intermediary(frames.method())) return frames.method().holder->mirror();
  }
  return nullptr;
}

BROMO_EXPORT jobject JVM_GetCallerClass(JNIEnv* env) {
  VmEntry vm(env);
  return vm.local(caller_class(vm.thread).value_or(nullptr));
}

BROMO_EXPORT jobject JVM_GetClassContext(JNIEnv* env) {
  VmEntry vm(env);
  return vm.local(class_context(vm.thread));
}

BROMO_EXPORT jobject JVM_LatestUserDefinedLoader(JNIEnv* env) {
  VmEntry vm(env);
  return vm.local(latest_user_defined_loader(vm.thread));
}

}  // namespace bromo
