// What the JDK's native libraries get from the VM to be portable: dynamic linking, plain locks and
// printf. All of it runs with the thread safe, or on threads that are not attached.

#include <dlfcn.h>

#include <cstdarg>
#include <cstdio>
#include <mutex>

#include "jdk/jni/functions.h"
#include "jdk/jni/vm_entry.h"
#include "objects/exceptions.h"

namespace bromo {

BROMO_EXPORT void* JVM_LoadLibrary(const char* path, jboolean throws_on_failure) {
  void* library = dlopen(path, RTLD_LAZY);
  if (library == nullptr && throws_on_failure) {
    const std::string reason = dlerror();
    VmEntry vm;
    vm.finish(raise(vm.thread, Throwable::kUnsatisfiedLinkError, "{}: {}", path, reason));
  }
  return library;
}

BROMO_EXPORT void JVM_UnloadLibrary(void* library) { dlclose(library); }

BROMO_EXPORT void* JVM_FindLibraryEntry(void* library, const char* symbol) {
  return dlsym(library, symbol);
}

BROMO_EXPORT jboolean JVM_IsSupportedJNIVersion(jint version) {
  return is_supported_jni_version(version);
}

// Java's paths are already in Linux's form.
BROMO_EXPORT char* JVM_NativePath(char* path) { return path; }

BROMO_EXPORT std::recursive_mutex* JVM_RawMonitorCreate() { return new std::recursive_mutex; }

BROMO_EXPORT void JVM_RawMonitorDestroy(std::recursive_mutex* monitor) { delete monitor; }

BROMO_EXPORT jint JVM_RawMonitorEnter(std::recursive_mutex* monitor) {
  monitor->lock();
  return JNI_OK;
}

BROMO_EXPORT void JVM_RawMonitorExit(std::recursive_mutex* monitor) { monitor->unlock(); }

// Unlike vsnprintf, it returns -1 if the text did not fit.
BROMO_EXPORT int jio_vsnprintf(char* buffer, size_t size, const char* format, va_list arguments) {
  if (static_cast<ssize_t>(size) <= 0) return -1;
  const int length = std::vsnprintf(buffer, size, format, arguments);
  return static_cast<size_t>(length) < size ? length : -1;
}

BROMO_EXPORT int jio_snprintf(char* buffer, size_t size, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const int length = jio_vsnprintf(buffer, size, format, arguments);
  va_end(arguments);
  return length;
}

BROMO_EXPORT int jio_vfprintf(FILE* file, const char* format, va_list arguments) {
  return std::vfprintf(file, format, arguments);
}

BROMO_EXPORT int jio_fprintf(FILE* file, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const int length = jio_vfprintf(file, format, arguments);
  va_end(arguments);
  return length;
}

}  // namespace bromo
