#include "natives.h"

#define IS(name) has_text(env, mistake, name)

JNIEXPORT void Java_CheckingTest_00024Mistakes_make(JNIEnv* env, jclass cls, jstring mistake) {
  jintArray ints = JNI(NewIntArray, 3);
  jfieldID count = JNI(GetStaticFieldID, cls, "count", "I");
  jmethodID take = JNI(GetStaticMethodID, cls, "take", "(DLjava/lang/Object;)V");
  jobject deleted = JNI(NewGlobalRef, ints);
  JNI(DeleteGlobalRef, deleted);

  if (IS("deleted")) JNI(CallStaticVoidMethod, cls, take, 1.0, deleted);
  if (IS("kind")) JNI(DeleteGlobalRef, ints);
  if (IS("class")) JNI(GetSuperclass, ints);
  if (IS("field")) JNI(GetStaticLongField, cls, count);
  if (IS("static")) JNI(CallVoidMethod, ints, take, 1.0, NULL);
  if (IS("id")) JNI(CallStaticVoidMethod, cls, (jmethodID)count);
  if (IS("elements")) JNI(GetByteArrayElements, ints, NULL);
  if (IS("overrun")) {
    jint* elements = JNI(GetIntArrayElements, ints, NULL);
    elements[3] = 0;
    JNI(ReleaseIntArrayElements, ints, elements, 0);
  }
  if (IS("result")) {
    JNI(CallStaticObjectMethod, cls, JNI(GetStaticMethodID, cls, "number", "()I"));
    collect_garbage(env);
  }
  if (IS("careless")) {
    void* elements = JNI(GetPrimitiveArrayCritical, ints, NULL);
    JNI(GetArrayLength, ints);
    JNI(ReleasePrimitiveArrayCritical, ints, elements, 0);
    JNI(FindClass, "java.lang.String");
    JNI(GetStaticIntField, cls, count);
    JNI(ExceptionClear);
  }
}
