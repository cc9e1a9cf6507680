#include <jvmti.h>
#include <semaphore.h>
#include <unistd.h>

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

static sem_t dying;

// The pause only gives a faulty VM the time to go wrong.
static void die_slowly(jvmtiEnv* agent, JNIEnv* env) {
  sem_post(&dying);
  usleep(200000);
  puts("agent finished");
}

JNIEXPORT void Java_AtExitTest_00024Race_watchDeath(JNIEnv* env, jclass race) {
  jvmtiEnv* agent;
  sem_init(&dying, 0, 0);
  CHECK((*vm)->GetEnv(vm, (void**)&agent, JVMTI_VERSION_1_2) == JNI_OK);
  jvmtiEventCallbacks callbacks = {.VMDeath = die_slowly};
  CHECK((*agent)->SetEventCallbacks(agent, &callbacks, sizeof(callbacks)) == 0);
  CHECK((*agent)->SetEventNotificationMode(agent, JVMTI_ENABLE, JVMTI_EVENT_VM_DEATH, NULL) == 0);
}

JNIEXPORT void Java_AtExitTest_00024Race_awaitDeath(JNIEnv* env, jclass race) {
  while (sem_wait(&dying) != 0) continue;
}
