#include "gc/collectors/garbage_collector.h"

#include "gc/tracing/marking.h"

namespace bromo::gc {

SoftPolicy GarbageCollector::soft_policy(const Request& request) const {
  if (request.clears_soft_references) return SoftPolicy::clear_all();
  uint64_t used = heap::pool_status(kOldPool).after_collection.used;
  return SoftPolicy::by_age(max_capacity() - std::min(used, max_capacity()));
}

void GarbageCollector::mark_whole_heap(const WorldStopped& pause, const Request& request,
                                       uint32_t worker_count) {
  auto marking = Marking::start({soft_policy(request), worker_count});
  marking->trace_in_pause(pause, Marking::Extent::kWholeHeap);
  marking->finish();
  has_kept_soft_reference_ = marking->has_kept_soft_reference();
}

}  // namespace bromo::gc
