// The two tables through which native code reaches the VM: JNIEnv's and JavaVM's.
#pragma once

#include <jni.h>

namespace bromo {

// What ThreadLocals::jni_functions points to.
const JNINativeInterface_* jni_function_table();

void replace_jni_functions(const JNINativeInterface_& table);

// The process's one JavaVM.
JavaVM* java_vm();
// From now on JNI_GetCreatedJavaVMs reports the VM, and threads may attach.
void mark_vm_created();
// From now on the calling thread counts as detached, and cannot attach.
void mark_vm_halted();
bool is_vm_destroyed();

bool is_supported_jni_version(jint version);

// Answers GetEnv for the versions that are not JNI's. `vm` sets it.
extern jint (*get_other_environment)(void** env, jint version);

}  // namespace bromo
