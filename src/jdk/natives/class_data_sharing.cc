// The class library's hooks for HotSpot's class-data archives. Bromo neither reads nor writes
// those, but serves the boot layer from its own cache through the same hooks.

#include "cache/heap/boot_layer.h"
#include "jdk/jni/vm_entry.h"
#include "objects/exceptions.h"

namespace bromo {
namespace {

void refuse(JNIEnv* env) {
  VmEntry vm(env);
  vm.finish(raise(vm.thread, Throwable::kUnsupportedOperation, "Bromo has no CDS archives"));
}

}  // namespace

BROMO_EXPORT jboolean JVM_IsSharingEnabled(JNIEnv* env) { return JNI_FALSE; }
BROMO_EXPORT jboolean JVM_IsCDSDumpingEnabled(JNIEnv* env) { return JNI_FALSE; }
BROMO_EXPORT jboolean JVM_IsDumpingClassList(JNIEnv* env) { return JNI_FALSE; }
BROMO_EXPORT jint JVM_GetCDSConfigStatus() { return 0; }
BROMO_EXPORT jboolean JVM_NeedsClassInitBarrierForCDS(JNIEnv* env, jclass cls) { return JNI_FALSE; }

// Zero leaves the library to choose its own seed.
BROMO_EXPORT jlong JVM_GetRandomSeedForDumping() { return 0; }

BROMO_EXPORT void JVM_InitializeFromArchive(JNIEnv* env, jclass cls) {
  VmEntry vm(env);
  vm.finish(cache::initialize_from_archive(vm.thread, to_class(cls)));
}

BROMO_EXPORT void JVM_DefineArchivedModules(JNIEnv* env, jobject platform_loader,
                                            jobject system_loader) {
  VmEntry vm(env);
  vm.finish(cache::define_archived_modules(vm.thread));
}

BROMO_EXPORT jclass JVM_LookupLambdaProxyClassFromArchive(JNIEnv* env, jclass caller, jstring name,
                                                          jobject factory_type, jobject erased_type,
                                                          jobject implementation,
                                                          jobject dynamic_type) {
  return nullptr;
}

// The library calls the rest only when it is told that there is an archive, or asked to make one.

BROMO_EXPORT void JVM_RegisterLambdaProxyClassForArchiving(JNIEnv* env, jclass caller, jstring name,
                                                           jobject factory_type,
                                                           jobject erased_type,
                                                           jobject implementation,
                                                           jobject dynamic_type, jclass proxy) {
  refuse(env);
}

BROMO_EXPORT void JVM_LogLambdaFormInvoker(JNIEnv* env, jstring line) { refuse(env); }
BROMO_EXPORT void JVM_DumpClassListToFile(JNIEnv* env, jstring path) { refuse(env); }
BROMO_EXPORT void JVM_DumpDynamicArchive(JNIEnv* env, jstring path) { refuse(env); }

}  // namespace bromo
