#include "natives.h"

static JavaVM* vm;

static void try_to_call_back(void) {
  void* env;
  CHECK((*vm)->GetEnv(vm, &env, JNI_VERSION_10) == JNI_EDETACHED);
  CHECK((*vm)->AttachCurrentThread(vm, &env, NULL) == JNI_ERR);
  puts("refused");
}

JNIEXPORT jint JNI_OnLoad(JavaVM* loading_vm, void* reserved) {
  vm = loading_vm;
  atexit(try_to_call_back);
  return JNI_VERSION_10;
}
