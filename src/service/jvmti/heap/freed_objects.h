// ObjectFree events. Agents use JNI in them, so they come from a thread of their own, after the
// collection's pause.
#pragma once

#include "threads/thread.h"

namespace bromo::jvmti {

// At the end of a collection.
void look_for_freed_objects_soon();
// Sends what is due at once.
void post_freed_objects(Thread& thread);

}  // namespace bromo::jvmti
