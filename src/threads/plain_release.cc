#include "threads/plain_release.h"

#include "threads/pause_fence.h"

namespace bromo::plain_release {
namespace {

std::atomic<int> fences_under_way = 0;

}  // namespace

std::atomic<uint32_t> atomic_mask = kWasQueuedFor | header::kLocked;
std::atomic<int32_t> releases_before_allowing = 1'000'000;

void forbid_as_owner(Object* object) { object->header().fetch_or(kWasQueuedFor); }

// A mark is no proof that its fence is over.
void forbid_as_contender(Object* object) {
  if ((object->header().load() & kWasQueuedFor) != 0 && fences_under_way == 0) return;
  fences_under_way++;
  object->header().fetch_or(kWasQueuedFor);
  pause_fence::fence_threads();
  fences_under_way--;
}

}  // namespace bromo::plain_release
