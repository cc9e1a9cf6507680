// Keeps the caches of all programs within their limit on disk.
#pragma once

#include <cstddef>
#include <string>

namespace bromo::cache {

// Removes the shelves that were used longest ago until all but `own_shelf` fit in `max_size` bytes,
// and the drafts that killed processes left behind. Processes that have them mapped are not
// disturbed.
void evict(const std::string& root, const std::string& own_shelf, size_t max_size);

}  // namespace bromo::cache
