#include "agent.h"

#define NATIVE(name, ...) Java_ProfilerTest_00024Main_##name(JNIEnv* env, jclass cls, ##__VA_ARGS__)

static _Atomic jlong freed_tags;
static _Atomic int collections, compiled_methods;

static void on_free(jvmtiEnv* env, jlong tag) { freed_tags += tag; }
static void on_collection(jvmtiEnv* env) { collections++; }
static void on_dump_request(jvmtiEnv* env) { puts("asked for data"); }
static void on_code(jvmtiEnv* env, jmethodID method, jint size, const void* start, jint map_length,
                    const jvmtiAddrLocationMap* map, const void* details) {
  compiled_methods++;
}

JNIEXPORT jint Agent_OnLoad(JavaVM* vm, char* options, void* reserved) {
  printf("options: %s\n", options);
  const jvmtiCapabilities wanted = {.can_tag_objects = 1,
                                    .can_generate_object_free_events = 1,
                                    .can_generate_garbage_collection_events = 1,
                                    .can_generate_compiled_method_load_events = 1};
  const jvmtiEventCallbacks callbacks = {.ObjectFree = on_free,
                                         .GarbageCollectionFinish = on_collection,
                                         .DataDumpRequest = on_dump_request,
                                         .CompiledMethodLoad = on_code};
  start_agent(vm, wanted, callbacks);
  enable(JVMTI_EVENT_OBJECT_FREE);
  enable(JVMTI_EVENT_GARBAGE_COLLECTION_FINISH);
  enable(JVMTI_EVENT_DATA_DUMP_REQUEST);
  enable(JVMTI_EVENT_COMPILED_METHOD_LOAD);
  const jvmtiError refusal =
      (*jvmti)->SetEventNotificationMode(jvmti, JVMTI_ENABLE, JVMTI_EVENT_BREAKPOINT, NULL);
  return refusal == JVMTI_ERROR_MUST_POSSESS_CAPABILITY ? JNI_OK : JNI_ERR;
}

JNIEXPORT void Agent_OnUnload(JavaVM* vm) { puts("unloaded"); }

static jint count_object(jlong class_tag, jlong size, jlong* tag, jint length, void* count) {
  ++*(jint*)count;
  return 0;
}

static jint count_reference(jvmtiHeapReferenceKind kind, const jvmtiHeapReferenceInfo* info,
                            jlong class_tag, jlong referrer_class_tag, jlong size, jlong* tag,
                            jlong* referrer_tag, jint length, void* count) {
  if (kind == JVMTI_HEAP_REFERENCE_ARRAY_ELEMENT) ++*(jint*)count;
  return JVMTI_VISIT_OBJECTS;
}

JNIEXPORT jint NATIVE(countInstances, jclass type, jobject start) {
  const jvmtiHeapCallbacks callbacks = {count_object, count_reference};
  jint count = 0;
  if (start == NULL) {
    JVMTI(IterateThroughHeap, 0, type, &callbacks, &count);
  } else {
    JVMTI(FollowReferences, 0, type, start, &callbacks, &count);
  }
  return count;
}

static jvmtiIterationControl count_tagged(jvmtiObjectReferenceKind kind, jlong class_tag,
                                          jlong size, jlong* tag, jlong referrer_tag, jint index,
                                          void* count) {
  if (*tag != 0 && kind == JVMTI_REFERENCE_ARRAY_ELEMENT && index == 1) ++*(jint*)count;
  return JVMTI_ITERATION_CONTINUE;
}

JNIEXPORT jint NATIVE(countTaggedSecondElements, jobject start) {
  jint count = 0;
  if (start == NULL) {
    JVMTI(IterateOverReachableObjects, NULL, NULL, count_tagged, &count);
  } else {
    JVMTI(IterateOverObjectsReachableFromObject, start, count_tagged, &count);
  }
  return count;
}

// False once the thread has ended.
JNIEXPORT jboolean NATIVE(useState, jthread thread) {
  const jvmtiError error = (*jvmti)->SetThreadLocalStorage(jvmti, thread, &error);
  if (error != JVMTI_ERROR_NONE && error != JVMTI_ERROR_THREAD_NOT_ALIVE) _Exit(1);
  return (*jvmti)->SetEventNotificationMode(jvmti, JVMTI_ENABLE, JVMTI_EVENT_THREAD_END, thread) ==
         JVMTI_ERROR_NONE;
}

JNIEXPORT jlong NATIVE(idOf, jobject method) {
  return (jlong)(*env)->FromReflectedMethod(env, method);
}

JNIEXPORT jboolean NATIVE(isValid, jlong method) {
  jint modifiers;
  return (*jvmti)->GetMethodModifiers(jvmti, (jmethodID)method, &modifiers) !=
         JVMTI_ERROR_INVALID_METHODID;
}

JNIEXPORT jstring NATIVE(callerName) {
  jvmtiFrameInfo frame;
  jint count;
  char* name;
  JVMTI(GetStackTrace, NULL, 1, 1, &frame, &count);
  JVMTI(GetMethodName, frame.method, &name, NULL, NULL);
  return (*env)->NewStringUTF(env, name);
}

JNIEXPORT void NATIVE(tag, jobject object, jlong tag) { JVMTI(SetTag, object, tag); }

JNIEXPORT jlong NATIVE(tagOf, jobject object) {
  jlong tag;
  JVMTI(GetTag, object, &tag);
  return tag;
}

JNIEXPORT jlong NATIVE(freedTags) { return freed_tags; }
JNIEXPORT jint NATIVE(collections) { return collections; }
JNIEXPORT jint NATIVE(compiledMethods) { return compiled_methods; }
