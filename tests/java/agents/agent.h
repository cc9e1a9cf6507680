// What the native agents of these tests share.
#include <jvmti.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static jvmtiEnv* jvmti;

#define JVMTI(function, ...) \
  if ((*jvmti)->function(jvmti, __VA_ARGS__) != JVMTI_ERROR_NONE) fputs(#function, stderr), _Exit(1)

static inline void start_agent(JavaVM* vm, jvmtiCapabilities wanted,
                               jvmtiEventCallbacks callbacks) {
  if ((*vm)->GetEnv(vm, (void**)&jvmti, JVMTI_VERSION) != JNI_OK) _Exit(1);
  JVMTI(AddCapabilities, &wanted);
  JVMTI(SetEventCallbacks, &callbacks, sizeof(callbacks));
}

static inline void enable(jvmtiEvent event) {
  JVMTI(SetEventNotificationMode, JVMTI_ENABLE, event, NULL);
}

static inline int is_named(jmethodID method, const char* expected) {
  char* name;
  JVMTI(GetMethodName, method, &name, NULL, NULL);
  const int is_equal = strcmp(name, expected) == 0;
  JVMTI(Deallocate, (unsigned char*)name);
  return is_equal;
}
