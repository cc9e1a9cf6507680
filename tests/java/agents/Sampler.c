#include <dlfcn.h>
#include <signal.h>
#include <sys/time.h>

#include "agent.h"

#define NATIVE(name, ...) Java_SamplerTest_00024Main_##name(JNIEnv* env, jclass cls, ##__VA_ARGS__)

typedef struct {
  jint location;
  jmethodID method;
} CallFrame;
typedef struct {
  JNIEnv* env;
  jint count;
  CallFrame* frames;
} CallTrace;

enum { kDepth = 64, kMostTraces = 200 };

static void (*get_call_trace)(CallTrace*, jint, void*);
static _Thread_local JNIEnv* sampled_env;
static CallFrame frames[kMostTraces][kDepth];
static jint depths[kMostTraces];
static _Atomic int trace_count, samples, vm_objects;
static _Atomic jboolean collects;

static int is_called_from(const char* name) {
  jvmtiFrameInfo top[8];
  jint count;
  JVMTI(GetStackTrace, NULL, 0, 8, top, &count);
  while (count > 0 && !is_named(top[count - 1].method, name)) count--;
  return count > 0;
}

static void on_sample(jvmtiEnv* env, JNIEnv* jni, jthread thread, jobject object, jclass cls,
                      jlong size) {
  if (!is_called_from("allocate")) return;
  samples++;
  if (collects) (*jvmti)->ForceGarbageCollection(jvmti);
}

static void on_vm_object(jvmtiEnv* env, JNIEnv* jni, jthread thread, jobject object, jclass cls,
                         jlong size) {
  if (is_called_from("reflect")) vm_objects++;
}

static void on_timer(int signal, siginfo_t* info, void* context) {
  if (sampled_env == NULL || trace_count == kMostTraces) return;
  CallTrace trace = {sampled_env, 0, frames[trace_count]};
  get_call_trace(&trace, kDepth, context);
  depths[trace_count++] = trace.count;
}

JNIEXPORT jint Agent_OnLoad(JavaVM* vm, char* options, void* reserved) {
  start_agent(
      vm,
      (jvmtiCapabilities){.can_generate_sampled_object_alloc_events = 1,
                          .can_generate_vm_object_alloc_events = 1},
      (jvmtiEventCallbacks){.SampledObjectAlloc = on_sample, .VMObjectAlloc = on_vm_object});
  enable(JVMTI_EVENT_SAMPLED_OBJECT_ALLOC);
  enable(JVMTI_EVENT_VM_OBJECT_ALLOC);
  return JNI_OK;
}

JNIEXPORT void NATIVE(sampleEvery, jint bytes, jboolean with_collections) {
  JVMTI(SetHeapSamplingInterval, bytes);
  collects = with_collections;
}

JNIEXPORT jint NATIVE(takeSamples) { return __c11_atomic_exchange(&samples, 0, __ATOMIC_SEQ_CST); }
JNIEXPORT jint NATIVE(vmObjects) { return vm_objects; }

JNIEXPORT void NATIVE(startTimer) {
  get_call_trace = dlsym(RTLD_DEFAULT, "AsyncGetCallTrace");
  sampled_env = env;
  sigaction(SIGPROF,
            &(struct sigaction){.sa_sigaction = on_timer, .sa_flags = SA_SIGINFO | SA_RESTART},
            NULL);
  setitimer(ITIMER_PROF, &(struct itimerval){{0, 1000}, {0, 1000}}, NULL);
}

JNIEXPORT jint NATIVE(traces) { return trace_count; }

// Those that go from `main` through `work`. Every method of every trace must have a name.
JNIEXPORT jint NATIVE(wholeTraces) {
  sampled_env = NULL;
  jint whole = 0;
  for (int i = 0; i < trace_count; i++) {
    int has_work = 0;
    for (int depth = 0; depth < depths[i]; depth++)
      has_work |= is_named(frames[i][depth].method, "work");
    whole += has_work && is_named(frames[i][depths[i] - 1].method, "main");
  }
  return whole;
}
