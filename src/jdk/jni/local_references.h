// JNI's local references and frames.
//
// A local reference is a handle, so the native method's wrapper frees them all when it returns. A
// deleted one is set to null and remembered for reuse, which lets a loop delete in any order and
// still run in constant space. Nothing tells us when a native method returns, so what is remembered
// is checked before it is used. The thread must be running.
#pragma once

#include <jni.h>

#include "threads/thread.h"

namespace bromo {

// Null for null.
jobject new_local_reference(Thread& thread, Object* object);
void delete_local_reference(Thread& thread, jobject reference);

// Any pointer may be given. A local reference that was deleted may still count as one.
jobjectRefType kind_of_reference(const Thread& thread, jobject reference);

void push_local_frame(Thread& thread);
// Does nothing if the current native method has pushed no frame.
void pop_local_frame(Thread& thread);

}  // namespace bromo
