#include <jni.h>
#include <unistd.h>

JNIEXPORT void JNICALL Java_CriticalSectionTest_fillSlowly(JNIEnv* env, jclass cls, jintArray array,
                                                           jint value) {
  jsize length = (*env)->GetArrayLength(env, array);
  jint* elements = (*env)->GetPrimitiveArrayCritical(env, array, NULL);
  usleep(2000);
  for (jsize i = 0; i < length; i++) elements[i] = value;
  (*env)->ReleasePrimitiveArrayCritical(env, array, elements, 0);
}
