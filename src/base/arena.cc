#include "base/arena.h"

#include <cstdlib>

#include "base/native_memory.h"

namespace bromo {

namespace {

// Below the size from which malloc maps and unmaps each block, so one arena reuses another's pages.
constexpr size_t kChunkSize = 64 * kKB;

}  // namespace

Arena::~Arena() {
  while (last_ != nullptr) std::free(std::exchange(last_, last_->previous));
}

void Arena::add_chunk(size_t least_size) {
  size_t size = std::max(kChunkSize, least_size + sizeof(Chunk));
  void* memory = allocate_native(size);
  last_ = new (memory) Chunk{last_};
  top_ = address_of(last_ + 1);
  end_ = address_of(memory) + size;
  reserved_ += size;
}

}  // namespace bromo
