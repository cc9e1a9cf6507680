#include "loading/building/metaspace.h"

#include <algorithm>
#include <atomic>

#include "base/options.h"
#include "gc/heap.h"

namespace bromo {
namespace {

constexpr size_t kDefaultThreshold = 24 * kMB;

std::atomic<size_t> size_after_collection = 0;

// Without MetaspaceSize, only what a collection could free counts towards the next one.
size_t watched_size() {
  MetaspaceUsage usage = metaspace_usage();
  return options().metaspace_size != 0 ? usage.committed : usage.unloadable;
}

bool is_past_threshold() {
  size_t first = options().metaspace_size != 0 ? options().metaspace_size : kDefaultThreshold;
  return watched_size() > std::max(first, 2 * size_after_collection);
}

bool would_pass_limit(size_t size) {
  size_t limit = options().max_metaspace_size;
  return limit != 0 && metaspace_usage().committed + size > limit;
}

}  // namespace

Result<void> reserve_metaspace(Thread& thread, size_t size) {
  if (!is_past_threshold() && !would_pass_limit(size)) return {};
  heap::collect(thread, GcCause::kMetadataThreshold);
  if (would_pass_limit(size)) heap::collect(thread, GcCause::kMetadataExhausted);
  size_after_collection = watched_size();
  if (would_pass_limit(size)) return raise_out_of_memory(thread, Exhausted::kMetaspace);
  return {};
}

}  // namespace bromo
