#include "natives.h"

#define TEST(name) Java_ReferencesTest_##name(JNIEnv* env, jclass test)

// The oldest of a window of references is deleted each time, so none is ever the newest.
JNIEXPORT void TEST(deletedLocalsAreReusedInAnyOrder) {
  enum { kWindow = 100, kRounds = 1000 };
  jobject window[kWindow];
  CHECK(JNI(EnsureLocalCapacity, kWindow) == JNI_OK);
  for (int i = 0; i < kWindow; i++) window[i] = JNI(NewLocalRef, test);
  jobject seen[kWindow * 10];
  int distinct = 0;
  for (int i = 0; i < kWindow * kRounds; i++) {
    JNI(DeleteLocalRef, window[i % kWindow]);
    jobject fresh = window[i % kWindow] = JNI(NewLocalRef, test);
    int position = 0;
    while (position < distinct && seen[position] != fresh) position++;
    CHECK(position < kWindow * 10);
    if (position == distinct) seen[distinct++] = fresh;
  }
  for (int i = 0; i < kWindow; i++) CHECK(JNI(IsSameObject, window[i], test));
}

JNIEXPORT void TEST(localsSurviveCollections) {
  enum { kCount = 2000 };
  jintArray arrays[kCount];
  CHECK(JNI(EnsureLocalCapacity, kCount) == JNI_OK);
  for (int i = 0; i < kCount; i++) arrays[i] = JNI(NewIntArray, i);
  collect_garbage(env);
  for (int i = 0; i < kCount; i++) CHECK(JNI(GetArrayLength, arrays[i]) == i);
}

JNIEXPORT jobject TEST(poppedFrameKeepsOnlyItsResult) {
  CHECK(JNI(PushLocalFrame, 4) == JNI_OK);
  jweak dropped = JNI(NewWeakGlobalRef, JNI(NewStringUTF, "dropped"));
  CHECK(JNI(PushLocalFrame, 0) == JNI_OK);
  jobject kept = JNI(PopLocalFrame, JNI(PopLocalFrame, JNI(NewStringUTF, "kept")));
  collect_garbage(env);
  CHECK(JNI(IsSameObject, dropped, NULL));
  CHECK(JNI(PushLocalFrame, -1) < 0);
  return kept;
}

JNIEXPORT void TEST(abandonFrame) { JNI(PushLocalFrame, 1); }

JNIEXPORT void TEST(framesThatAnInnerCallAbandonsAreIgnored) {
  jstring outer = JNI(NewStringUTF, "outer");
  JNI(PushLocalFrame, 16);
  jweak dropped = JNI(NewWeakGlobalRef, JNI(NewStringUTF, "dropped"));
  JNI(CallStaticVoidMethod, test, JNI(GetStaticMethodID, test, "abandonFrame", "()V"));
  for (int i = 0; i < 10; i++) JNI(NewLocalRef, test);
  JNI(PopLocalFrame, NULL);
  collect_garbage(env);
  CHECK(JNI(IsSameObject, dropped, NULL));
  CHECK(has_text(env, outer, "outer"));
}

JNIEXPORT void TEST(globalsKeepObjectsAliveAndWeakOnesDoNot) {
  jstring local = JNI(NewStringUTF, "text");
  jobject global = JNI(NewGlobalRef, local);
  jweak weak = JNI(NewWeakGlobalRef, local);
  JNI(DeleteLocalRef, local);
  collect_garbage(env);
  CHECK(has_text(env, weak, "text"));
  JNI(DeleteGlobalRef, global);
  collect_garbage(env);
  CHECK(JNI(NewLocalRef, weak) == NULL);
  CHECK(JNI(NewGlobalRef, weak) == NULL);
  JNI(DeleteWeakGlobalRef, weak);
}

JNIEXPORT void Java_ReferencesTest_eachReferenceKnowsItsKind(JNIEnv* env, jclass test,
                                                             jobject argument) {
  CHECK(JNI(GetObjectRefType, argument) == JNILocalRefType);
  CHECK(JNI(GetObjectRefType, test) == JNILocalRefType);
  CHECK(JNI(GetObjectRefType, JNI(NewLocalRef, argument)) == JNILocalRefType);
  CHECK(JNI(GetObjectRefType, JNI(NewGlobalRef, argument)) == JNIGlobalRefType);
  CHECK(JNI(GetObjectRefType, JNI(NewWeakGlobalRef, argument)) == JNIWeakGlobalRefType);
  CHECK(JNI(GetObjectRefType, NULL) == JNIInvalidRefType);
}

JNIEXPORT void TEST(deletingALocalFreesItsObject) {
  jstring object = JNI(NewStringUTF, "watched");
  jmethodID watch =
      JNI(GetStaticMethodID, test, "watch", "(Ljava/lang/Object;)Ljava/lang/ref/WeakReference;");
  jobject watcher = JNI(CallStaticObjectMethod, test, watch, object);
  jfieldID referent =
      JNI(GetFieldID, JNI(GetObjectClass, watcher), "referent", "Ljava/lang/Object;");
  JNI(DeleteLocalRef, object);
  collect_garbage(env);
  CHECK(JNI(GetObjectField, watcher, referent) == NULL);
}

JNIEXPORT void Java_ReferencesTest_deleteReceiver(JNIEnv* env, jobject receiver) {
  JNI(DeleteLocalRef, receiver);
  collect_garbage(env);
}
