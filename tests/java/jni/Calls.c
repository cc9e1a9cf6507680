#include <pthread.h>

#include "natives.h"

#define TEST(name, ...) Java_CallsTest_##name(JNIEnv* env, jclass test, ##__VA_ARGS__)

static jobject call_with_list(JNIEnv* env, jclass cls, jmethodID method, ...) {
  va_list arguments;
  va_start(arguments, method);
  jobject result = JNI(CallStaticObjectMethodV, cls, method, arguments);
  va_end(arguments);
  return result;
}

JNIEXPORT jobject TEST(describeInEachForm) {
  jmethodID describe =
      JNI(GetStaticMethodID, test, "describe", "(ZBCSIJFDLjava/lang/Object;)Ljava/lang/String;");
  jstring text = JNI(NewStringUTF, "text");
  const jvalue values[] = {{.z = 2},         {.b = -2},   {.c = 65535}, {.s = -4},  {.i = 5},
                           {.j = 1LL << 40}, {.f = 1.5F}, {.d = -2.25}, {.l = text}};
  jobject results[] = {
      JNI(CallStaticObjectMethodA, test, describe, values),
      JNI(CallStaticObjectMethod, test, describe, 2, -2, 65535, -4, 5, 1LL << 40, 1.5F, -2.25,
          text),
      call_with_list(env, test, describe, 2, -2, 65535, -4, 5, 1LL << 40, 1.5F, -2.25, text)};
  jobjectArray array = JNI(NewObjectArray, 3, JNI(GetObjectClass, text), NULL);
  for (int i = 0; i < 3; i++) JNI(SetObjectArrayElement, array, i, results[i]);
  return array;
}

JNIEXPORT void TEST(callsSelectAsBytecodeDoes, jobject derived) {
  jclass base = JNI(FindClass, "CallsTest$Base");
  jmethodID origin = JNI(GetMethodID, base, "origin", "()Ljava/lang/String;");
  CHECK(has_text(env, JNI(CallObjectMethod, derived, origin), "derived"));
  CHECK(has_text(env, JNI(CallNonvirtualObjectMethod, derived, base, origin), "base"));
  jmethodID name = JNI(GetMethodID, base, "name", "()Ljava/lang/String;");
  CHECK(has_text(env, JNI(CallObjectMethod, derived, name), "default"));
  JNI(CallObjectMethod, NULL, origin);
  CHECK(caught(env, "java/lang/NullPointerException"));
}

JNIEXPORT void TEST(fieldsAreFoundByTheirSort, jobject derived) {
  jclass cls = JNI(GetObjectClass, derived);
  CHECK(JNI(GetIntField, derived, JNI(GetFieldID, cls, "value", "I")) == 1);
  CHECK(JNI(GetStaticIntField, cls, JNI(GetStaticFieldID, cls, "value", "I")) == 2);
  jclass named = JNI(FindClass, "CallsTest$Named");
  CHECK(JNI(GetStaticIntField, named, JNI(GetStaticFieldID, cls, "CONSTANT", "I")) == 7);
}

JNIEXPORT void TEST(missingMembersThrow) {
  CHECK(JNI(GetMethodID, test, "fail", "()V") == NULL);
  CHECK(caught(env, "java/lang/NoSuchMethodError"));
  CHECK(JNI(GetMethodID, JNI(FindClass, "java/lang/Integer"), "<init>", "()V") == NULL);
  CHECK(caught(env, "java/lang/NoSuchMethodError"));
  CHECK(JNI(GetMethodID, test, "toString", "not a descriptor") == NULL);
  CHECK(caught(env, "java/lang/NoSuchMethodError"));
  CHECK(JNI(GetFieldID, JNI(FindClass, "[I"), "length", "I") == NULL);
  CHECK(caught(env, "java/lang/NoSuchFieldError"));
  const char* const bad_names[] = {"java.lang.String", "", "[", "[Lmissing;", NULL};
  for (int i = 0; i < 5; i++) {
    CHECK(JNI(FindClass, bad_names[i]) == NULL);
    CHECK(caught(env, "java/lang/NoClassDefFoundError"));
  }
  CHECK(JNI(AllocObject, JNI(FindClass, "CallsTest$Named")) == NULL);
  CHECK(caught(env, "java/lang/InstantiationException"));
}

JNIEXPORT void TEST(findMethod, jstring name, jstring descriptor) {
  JNI(GetStaticMethodID, test, JNI(GetStringUTFChars, name, NULL),
      JNI(GetStringUTFChars, descriptor, NULL));
}

JNIEXPORT void TEST(findField, jstring name, jstring descriptor) {
  JNI(GetFieldID, test, JNI(GetStringUTFChars, name, NULL),
      JNI(GetStringUTFChars, descriptor, NULL));
}

JNIEXPORT void TEST(store, jobjectArray array, jint index, jobject value) {
  JNI(SetObjectArrayElement, array, index, value);
}

JNIEXPORT void TEST(fail) {
  JNI(ThrowNew, JNI(FindClass, "java/lang/IllegalStateException"), "from C");
}

JNIEXPORT jlong TEST(findAnswer, jclass holder) {
  return (jlong)JNI(GetStaticMethodID, holder, "answer", "()I");
}

JNIEXPORT jint TEST(callAnswer, jclass holder, jlong method) {
  return JNI(CallStaticIntMethod, holder, (jmethodID)method);
}

JNIEXPORT void TEST(pendingExceptionOutlastsCleanUp) {
  jintArray array = JNI(NewIntArray, 1);
  jint* elements = JNI(GetIntArrayElements, array, NULL);
  JNI(MonitorEnter, array);
  JNI(PushLocalFrame, 1);
  Java_CallsTest_fail(env, test);
  JNI(ReleaseIntArrayElements, array, elements, 0);
  CHECK(JNI(MonitorExit, array) == JNI_OK);
  JNI(PopLocalFrame, NULL);
  JNI(DeleteLocalRef, array);
  CHECK(caught(env, "java/lang/IllegalStateException"));
}

JNIEXPORT jint TEST(over_1loaded___3I, jobject array) { return 1; }
JNIEXPORT jint TEST(over_1loaded__Ljava_lang_String_2, jobject string) { return 2; }
JNIEXPORT jint TEST(_000e9_00024) { return 3; }

JNIEXPORT jint TEST(answer) { return 1; }
static jint registered_answer(JNIEnv* env, jclass test) { return 2; }

JNIEXPORT void TEST(register, jboolean is_registered) {
  const JNINativeMethod not_native = {"namesAreMangled", "()V", registered_answer};
  CHECK(JNI(RegisterNatives, test, &not_native, 1) < 0);
  CHECK(caught(env, "java/lang/NoSuchMethodError"));
  const JNINativeMethod method = {"answer", "()I", registered_answer};
  CHECK((is_registered ? JNI(RegisterNatives, test, &method, 1) : JNI(UnregisterNatives, test)) ==
        0);
}

JNIEXPORT void TEST(recurse) {
  JNI(CallStaticVoidMethod, test, JNI(GetStaticMethodID, test, "recurse", "()V"));
}

static void* visit(void* argument) {
  JavaVM* vm = argument;
  void* env;
  CHECK((*vm)->AttachCurrentThread(vm, &env, NULL) == JNI_OK);
  CHECK((*vm)->DetachCurrentThread(vm) == JNI_OK);
  return NULL;
}

JNIEXPORT void TEST(attachAndDetach) {
  JavaVM* vm;
  JNI(GetJavaVM, &vm);
  pthread_t visitor;
  CHECK(pthread_create(&visitor, NULL, visit, vm) == 0);
  pthread_join(visitor, NULL);
}
