// The native methods of Natives.java.
#include <jni.h>
#include <time.h>

JNIEXPORT jlong JNICALL Java_Natives_processCpuNanos(JNIEnv* env, jclass cls) {
  struct timespec now;
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
  return now.tv_sec * 1000000000L + now.tv_nsec;
}

JNIEXPORT jint JNICALL Java_Natives_add(JNIEnv* env, jclass cls, jint left, jint right) {
  return left + right;
}

JNIEXPORT jint JNICALL Java_Natives_sum(JNIEnv* env, jclass cls, jintArray array) {
  jint length = (*env)->GetArrayLength(env, array);
  jint sum = 0;
  (*env)->GetIntArrayRegion(env, array, 0, 1, &sum);
  jint* numbers = (*env)->GetPrimitiveArrayCritical(env, array, NULL);
  for (jint i = 1; i < length; i++) sum += numbers[i];
  (*env)->ReleasePrimitiveArrayCritical(env, array, numbers, JNI_ABORT);
  return sum;
}

JNIEXPORT jstring JNICALL Java_Natives_echo(JNIEnv* env, jclass cls, jstring text) {
  const char* bytes = (*env)->GetStringUTFChars(env, text, NULL);
  jstring copy = (*env)->NewStringUTF(env, bytes);
  (*env)->ReleaseStringUTFChars(env, text, bytes);
  return copy;
}

JNIEXPORT jint JNICALL Java_Natives_callBack(JNIEnv* env, jobject self, jint times) {
  jclass cls = (*env)->GetObjectClass(env, self);
  jmethodID next = (*env)->GetMethodID(env, cls, "next", "(I)I");
  jfieldID step = (*env)->GetFieldID(env, cls, "step", "I");
  jint value = 0;
  for (jint i = 0; i < times; i++) {
    value = (*env)->CallIntMethod(env, self, next, value) + (*env)->GetIntField(env, self, step);
  }
  return value;
}
