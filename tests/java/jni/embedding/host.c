// Usage: host LIBJVM OPTION
#include <dlfcn.h>
#include <pthread.h>

#include "../natives.h"

static JavaVM* vm;

static void greet(JNIEnv* env) {
  jclass test = JNI(FindClass, "EmbeddingTest");
  JNI(CallStaticVoidMethod, test, JNI(GetStaticMethodID, test, "greet", "()V"));
}

static void* run_guest(void* unused) {
  JNIEnv* env;
  CHECK((*vm)->GetEnv(vm, (void**)&env, JNI_VERSION_10) == JNI_EDETACHED);
  JavaVMAttachArgs args = {JNI_VERSION_10, "guest", NULL};
  CHECK((*vm)->AttachCurrentThreadAsDaemon(vm, (void**)&env, &args) == JNI_OK);
  greet(env);
  CHECK((*vm)->DetachCurrentThread(vm) == JNI_OK);
  return NULL;
}

static pthread_barrier_t meeting;

static void* outlive_vm(void* unused) {
  void* before;
  void* after;
  CHECK((*vm)->AttachCurrentThreadAsDaemon(vm, &before, NULL) == JNI_OK);
  pthread_barrier_wait(&meeting);
  pthread_barrier_wait(&meeting);
  CHECK((*vm)->GetEnv(vm, &after, JNI_VERSION_10) == JNI_OK && after == before);
  return NULL;
}

static void destroy_under_a_daemon(void) {
  pthread_t daemon;
  pthread_barrier_init(&meeting, NULL, 2);
  pthread_create(&daemon, NULL, outlive_vm, NULL);
  pthread_barrier_wait(&meeting);
  CHECK((*vm)->DestroyJavaVM(vm) == JNI_OK);
  pthread_barrier_wait(&meeting);
  pthread_join(daemon, NULL);
  void* env;
  CHECK((*vm)->GetEnv(vm, &env, JNI_VERSION_10) == JNI_EDETACHED);
}

static jsize count_vms(void* library) {
  __typeof__(JNI_GetCreatedJavaVMs)* get_created = dlsym(library, "JNI_GetCreatedJavaVMs");
  JavaVM* found;
  jsize count;
  CHECK(get_created(&found, 1, &count) == JNI_OK);
  CHECK(count == 0 || found == vm);
  return count;
}

int main(int argc, char** argv) {
  void* library = dlopen(argv[1], RTLD_LAZY | RTLD_GLOBAL);
  CHECK(library != NULL && count_vms(library) == 0);

  __typeof__(JNI_CreateJavaVM)* create = dlsym(library, "JNI_CreateJavaVM");
  JavaVMOption option = {argv[2]};
  JavaVMInitArgs args = {JNI_VERSION_10, 1, &option, JNI_FALSE};
  JNIEnv* env;
  CHECK(create(&vm, (void**)&env, &args) == JNI_OK && count_vms(library) == 1);
  void* unused;
  CHECK((*vm)->GetEnv(vm, &unused, 0x7f0000) == JNI_EVERSION);
  greet(env);

  pthread_t guest;
  pthread_create(&guest, NULL, run_guest, NULL);
  pthread_join(guest, NULL);

  JavaVM* second;
  CHECK(create(&second, &unused, &args) == JNI_EEXIST);
  destroy_under_a_daemon();
  CHECK(count_vms(library) == 0);
  CHECK(create(&second, &unused, &args) == JNI_ERR);
  puts("destroyed");
  return 0;
}
