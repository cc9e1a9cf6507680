#pragma once

#include <cstddef>
#include <string>

namespace bromo::cache {

// Removes the shelves that were used longest ago until the rest fit in `max_size` bytes, and the
// drafts that killed processes left behind. Processes that have them mapped are not disturbed.
void evict(const std::string& root, size_t max_size);

}  // namespace bromo::cache
