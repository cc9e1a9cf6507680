#include "natives.h"

#define TEST(name, ...) Java_DataTest_##name(JNIEnv* env, jclass test, ##__VA_ARGS__)

JNIEXPORT void TEST(textIsModifiedUtf8, jstring string) {
  const char* text = "a\xc0\x80\xc3\xa9\xed\xa0\xbd\xed\xb8\x80";
  CHECK(has_text(env, string, text));
  CHECK(JNI(GetStringUTFLength, string) == 11);
  jstring unconstructed = JNI(AllocObject, JNI(GetObjectClass, string));
  CHECK(JNI(GetStringUTFChars, unconstructed, NULL) == NULL);
  jstring copy = JNI(NewStringUTF, text);
  const jchar* chars = JNI(GetStringCritical, copy, NULL);
  CHECK(memcmp(chars, (jchar[]){'a', 0, 0xe9, 0xd83d, 0xde00}, 5 * sizeof(jchar)) == 0);
  JNI(ReleaseStringCritical, copy, chars);
  char region[8] = "xxxxxxx";
  JNI(GetStringUTFRegion, string, 1, 2, region);
  CHECK(strcmp(region, "\xc0\x80\xc3\xa9") == 0);
}

JNIEXPORT void TEST(regionsAreChecked) {
  const jsize bad[][2] = {{-1, 1}, {0, -1}, {3, 2}, {5, 0}, {0x7fffffff, 0x7fffffff}};
  jcharArray array = JNI(NewCharArray, 4);
  jstring string = JNI(NewStringUTF, "four");
  jchar buffer[4] = {0};
  for (int i = 0; i < 5; i++) {
    JNI(GetCharArrayRegion, array, bad[i][0], bad[i][1], buffer);
    CHECK(caught(env, "java/lang/ArrayIndexOutOfBoundsException"));
    JNI(SetCharArrayRegion, array, bad[i][0], bad[i][1], buffer);
    CHECK(caught(env, "java/lang/ArrayIndexOutOfBoundsException"));
    JNI(GetStringRegion, string, bad[i][0], bad[i][1], buffer);
    CHECK(caught(env, "java/lang/StringIndexOutOfBoundsException"));
  }
  JNI(GetCharArrayRegion, array, 4, 0, NULL);
  CHECK(!JNI(ExceptionCheck));
}

static jlong first_element(JNIEnv* env, jlongArray array) {
  jlong value;
  JNI(GetLongArrayRegion, array, 0, 1, &value);
  return value;
}

JNIEXPORT void TEST(releaseModesDecideWhatIsWrittenBack) {
  jlongArray array = JNI(NewLongArray, 1);
  jlong* elements = JNI(GetLongArrayElements, array, NULL);
  elements[0] = 1;
  JNI(ReleaseLongArrayElements, array, elements, JNI_COMMIT);
  elements[0] = 2;
  JNI(ReleaseLongArrayElements, array, elements, JNI_ABORT);
  CHECK(first_element(env, array) == 1);
  elements = JNI(GetLongArrayElements, array, NULL);
  elements[0] += 2;
  JNI(ReleaseLongArrayElements, array, elements, 0);
  CHECK(first_element(env, array) == 3);
}

JNIEXPORT void TEST(objectArraysCheckStores) {
  jstring initial = JNI(NewStringUTF, "initial");
  jobjectArray array = JNI(NewObjectArray, 2, JNI(GetObjectClass, initial), initial);
  JNI(SetObjectArrayElement, array, 1, test);
  CHECK(caught(env, "java/lang/ArrayStoreException"));
  CHECK(JNI(IsSameObject, JNI(GetObjectArrayElement, array, 1), initial));
  CHECK(JNI(GetObjectArrayElement, array, 2) == NULL);
  CHECK(caught(env, "java/lang/ArrayIndexOutOfBoundsException"));
}

JNIEXPORT void TEST(onlyDirectBuffersHaveAnAddress, jobject direct, jobject heap) {
  CHECK(JNI(GetDirectBufferAddress, direct) != NULL);
  CHECK(JNI(GetDirectBufferCapacity, direct) == 8);
  CHECK(JNI(GetDirectBufferAddress, heap) == NULL);
  CHECK(JNI(GetDirectBufferCapacity, heap) == -1);
  static char memory[3];
  CHECK(JNI(GetDirectBufferAddress, JNI(NewDirectByteBuffer, memory, 3)) == memory);
}

JNIEXPORT void TEST(countInCriticalSection, jintArray array, jint count) {
  volatile jint* counter = JNI(GetPrimitiveArrayCritical, array, NULL);
  for (int i = 0; i < count; i++) ++*counter;
  JNI(ReleasePrimitiveArrayCritical, array, (void*)counter, 0);
}
