// What the libraries of JDK 21 and later ask about the VM's features, and their notices to it.
#include <dlfcn.h>

#include "base/jdk_release.h"
#include "base/options.h"
#include "jdk/jni/vm_entry.h"
#include "objects/finalization.h"

namespace bromo {

BROMO_EXPORT jboolean JVM_IsPreviewEnabled() { return options().enable_preview; }
BROMO_EXPORT jboolean JVM_IsFinalizationEnabled(JNIEnv* env) { return is_finalization_enabled(); }
BROMO_EXPORT jboolean JVM_IsForeignLinkerSupported() { return JNI_TRUE; }
BROMO_EXPORT jboolean JVM_IsStaticallyLinked() { return JNI_FALSE; }
BROMO_EXPORT jboolean JVM_IsContainerized() { return options().use_container_support; }
BROMO_EXPORT jboolean JVM_PrintWarningAtDynamicAgentLoad() { return JNI_FALSE; }

// Only Flight Recorder would want to know.
BROMO_EXPORT void JVM_ReportFinalizationComplete(JNIEnv* env, jobject finalized) {}

// For libjimage, when the runtime image is compressed.
BROMO_EXPORT void* JVM_LoadZipLibrary() {
  return dlopen((options().java_home + "/lib/libzip.so").c_str(), RTLD_LAZY);
}

// The minor version is in the upper half.
BROMO_EXPORT jint JVM_GetClassFileVersion(JNIEnv* env, jclass cls) {
  VmEntry vm(env);
  const ClassShape* shape = to_class(cls).shape;
  if (shape == nullptr) return jdk_release().class_file_version;
  return shape->minor_version << 16 | shape->major_version;
}

}  // namespace bromo
