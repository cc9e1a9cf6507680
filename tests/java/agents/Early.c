#define _GNU_SOURCE
#include "agent.h"

static jvmtiPhase phase(void) {
  jvmtiPhase now;
  JVMTI(GetPhase, &now);
  return now;
}

static void on_start(jvmtiEnv* env, JNIEnv* jni) {
  if (phase() == JVMTI_PHASE_START && (*jni)->FindClass(jni, "java/lang/String")) puts("start");
}

static void on_code(jvmtiEnv* env, const char* name, const void* start, jint size) {
  if (strcmp(name, "Interpreter") == 0) puts(name);
}

// Changes a message in Object, the first class of all.
static void on_file(jvmtiEnv* env, JNIEnv* jni, jclass redefined, jobject loader, const char* name,
                    jobject domain, jint size, const unsigned char* bytes, jint* new_size,
                    unsigned char** new_bytes) {
  if (strcmp(name, "java/lang/ModuleLayer") == 0 && phase() == JVMTI_PHASE_START) puts("modules");
  if (strcmp(name, "java/lang/Object") != 0 || phase() != JVMTI_PHASE_PRIMORDIAL) return;
  JVMTI(Allocate, *new_size = size, new_bytes);
  memcpy(*new_bytes, bytes, size);
  memcpy(memmem(*new_bytes, size, "nanosecond", 10), "picosecond", 10);
}

JNIEXPORT jint Agent_OnLoad(JavaVM* vm, char* options, void* reserved) {
  start_agent(
      vm,
      (jvmtiCapabilities){.can_generate_early_vmstart = 1,
                          .can_generate_all_class_hook_events = 1,
                          .can_generate_early_class_hook_events = 1},
      (jvmtiEventCallbacks){
          .VMStart = on_start, .ClassFileLoadHook = on_file, .DynamicCodeGenerated = on_code});
  enable(JVMTI_EVENT_VM_START);
  enable(JVMTI_EVENT_CLASS_FILE_LOAD_HOOK);
  enable(JVMTI_EVENT_DYNAMIC_CODE_GENERATED);
  return JNI_OK;
}
