#include "loading/sources/path_index.h"

#include <bit>
#include <utility>

namespace bromo {

// Similar names have neighbouring hashes, which multiplying by the golden ratio spreads.
size_t PathIndex::slot_for(int32_t hash) const {
  constexpr uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;
  size_t mask = slots_.size() - 1;
  size_t slot = static_cast<uint32_t>(hash) * kGoldenRatio >> 32 & mask;
  while (slots_[slot].position != kFree && slots_[slot].hash != hash) slot = (slot + 1) & mask;
  return slot;
}

void PathIndex::make_room(size_t added) {
  size_t needed = (used_ + added) * 4 / 3 + 1;
  if (needed <= slots_.size()) return;
  std::vector<Slot> old = std::exchange(slots_, std::vector<Slot>(std::bit_ceil(needed)));
  for (Slot slot : old) {
    if (slot.position != kFree) slots_[slot_for(slot.hash)] = slot;
  }
}

void PathIndex::add_jar(std::span<const JarChain> files) {
  make_room(files.size());
  for (const JarChain& file : files) {
    Slot& slot = slots_[slot_for(file.hash)];
    if (slot.position != kFree) continue;
    slot = {file.hash, size_};
    used_++;
  }
  size_++;
}

int32_t PathIndex::first_with(int32_t hash) const {
  int32_t position = slots_[slot_for(hash)].position;
  return position != kFree ? position : size_;
}

}  // namespace bromo
