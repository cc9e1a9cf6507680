// What the native halves of these tests share.
#include <jni.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define JNI(function, ...) (*env)->function(env __VA_OPT__(, ) __VA_ARGS__)

#define CHECK(condition)                                                  \
  do {                                                                    \
    if (!(condition)) {                                                   \
      fprintf(stderr, "%s:%d: not %s\n", __FILE__, __LINE__, #condition); \
      _Exit(1);                                                           \
    }                                                                     \
  } while (0)

// Clears the pending exception, and says whether it was of this class.
static inline int caught(JNIEnv* env, const char* name) {
  jthrowable exception = JNI(ExceptionOccurred);
  JNI(ExceptionClear);
  return exception != NULL && JNI(IsInstanceOf, exception, JNI(FindClass, name));
}

static inline void collect_garbage(JNIEnv* env) {
  jclass system = JNI(FindClass, "java/lang/System");
  JNI(CallStaticVoidMethod, system, JNI(GetStaticMethodID, system, "gc", "()V"));
  JNI(DeleteLocalRef, system);
}

static inline int has_text(JNIEnv* env, jstring string, const char* expected) {
  const char* text = JNI(GetStringUTFChars, string, NULL);
  int is_equal = strcmp(text, expected) == 0;
  JNI(ReleaseStringUTFChars, string, text);
  return is_equal;
}
