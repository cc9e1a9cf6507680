// Shows the heap to an agent's callbacks, within one pause.
#pragma once

#include <jvmti.h>

#include "model/class.h"
#include "service/jvmti/heap/tag_table.h"
#include "threads/safepoint.h"

namespace bromo::jvmti {

struct WalkRequest {
  TagTable& tags;
  jint filter;        // JVMTI_HEAP_FILTER bits.
  const Class* only;  // Null for objects of any class.
  const jvmtiHeapCallbacks& callbacks;
  void* user_data;
};

// IterateThroughHeap.
void visit_all_objects(const WorldStopped& pause, const WalkRequest& request);
// FollowReferences: from `start`, or if that is null from the roots.
void follow_references(const WorldStopped& pause, const WalkRequest& request, Object* start);

}  // namespace bromo::jvmti
