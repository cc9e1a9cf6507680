// Tables are lists of small blocks from one pool, so an empty table costs nothing and a slot's
// block follows from its address. A block that gains a slot joins the list of recent ones, which is
// all that a young collection looks at.
#include "model/root_table.h"

#include <algorithm>
#include <array>
#include <bit>
#include <mutex>
#include <vector>

#include "base/low_memory.h"
#include "base/native_memory.h"

namespace bromo {
namespace {

constexpr size_t kBlockSize = 256;
constexpr size_t kSlotsPerBlock = 28;
constexpr size_t kSegmentSize = 64 * kKB;

}  // namespace

struct alignas(kBlockSize) RootTable::Block {
  static Block& of(Object* const* slot) {
    return *pointer_at<Block>(align_down(address_of(slot), kBlockSize));
  }

  bool is_full() const { return used == (uint32_t{1} << kSlotsPerBlock) - 1; }
  uint32_t bit_of(Object* const* slot) const { return uint32_t{1} << (slot - slots.data()); }

  void for_each(RootVisitor visit) {
    for (uint32_t rest = used; rest != 0; rest &= rest - 1) {
      Object*& slot = slots[std::countr_zero(rest)];
      if (slot != nullptr) visit(&slot);
    }
  }

  RootTable* owner;  // Null while the block is free.
  Block* next;       // In the owner's list, or in the pool's.
  Block* next_with_room;
  uint32_t used;  // One bit for each slot.
  bool is_recent;
  std::array<Object*, kSlotsPerBlock> slots;
};

class RootTable::Pool {
 public:
  static Pool instance;

  Block& take() {
    if (free_ != nullptr) return *std::exchange(free_, free_->next);
    if (unused_ == segment_end_) {
      unused_ = allocate_low_pages(kSegmentSize);
      if (unused_ == 0) exit_for_native_memory();
      segment_end_ = unused_ + kSegmentSize;
    }
    auto* block = pointer_at<Block>(std::exchange(unused_, unused_ + kBlockSize));
    all.insert(std::ranges::upper_bound(all, block), block);
    return *block;
  }

  void give_back(Block& block) {
    block.owner = nullptr;
    block.used = 0;
    block.next = std::exchange(free_, &block);
  }

  std::mutex mutex;         // Guards every table too.
  std::vector<Block*> all;  // By address.
  std::vector<Block*> recent;

 private:
  static_assert(sizeof(Block) == kBlockSize);

  Block* free_ = nullptr;
  Address unused_ = 0, segment_end_ = 0;
};

constinit RootTable::Pool RootTable::Pool::instance;

RootTable::~RootTable() {
  std::scoped_lock lock(Pool::instance.mutex);
  while (blocks_ != nullptr) Pool::instance.give_back(*std::exchange(blocks_, blocks_->next));
}

Object** RootTable::add(Object* object) {
  Pool& pool = Pool::instance;
  std::scoped_lock lock(pool.mutex);
  if (blocks_with_room_ == nullptr) {
    Block& fresh = pool.take();
    fresh.owner = this;
    fresh.next = std::exchange(blocks_, &fresh);
    fresh.next_with_room = std::exchange(blocks_with_room_, &fresh);
  }
  Block& block = *blocks_with_room_;
  Object** slot = &block.slots[std::countr_one(block.used)];
  *slot = object;
  block.used |= block.bit_of(slot);
  if (block.is_full()) blocks_with_room_ = block.next_with_room;
  if (!std::exchange(block.is_recent, true)) pool.recent.push_back(&block);
  return slot;
}

void RootTable::remove(Object** slot) {
  std::scoped_lock lock(Pool::instance.mutex);
  Block& block = Block::of(slot);
  BROMO_ASSERT(block.owner == this && (block.used & block.bit_of(slot)) != 0);
  if (block.is_full()) block.next_with_room = std::exchange(blocks_with_room_, &block);
  block.used &= ~block.bit_of(slot);
  *slot = nullptr;
}

bool RootTable::contains(Object* const* slot) const {
  std::scoped_lock lock(Pool::instance.mutex);
  Block* block = &Block::of(slot);
  return std::ranges::binary_search(Pool::instance.all, block) && block->owner == this &&
         slot >= block->slots.data() && (block->used & block->bit_of(slot)) != 0;
}

void RootTable::for_each(RootVisitor visit) {
  std::scoped_lock lock(Pool::instance.mutex);
  for (Block* block = blocks_; block != nullptr; block = block->next) block->for_each(visit);
}

void RootTable::for_each_of(Strength strength, Slots slots, RootVisitor visit) {
  Pool& pool = Pool::instance;
  std::scoped_lock lock(pool.mutex);
  for (Block* block : slots == Slots::kAll ? pool.all : pool.recent) {
    if (block->owner != nullptr && block->owner->strength_ == strength) block->for_each(visit);
  }
}

void RootTable::forget_old_slots(FunctionRef<bool(Object*)> is_young) {
  std::scoped_lock lock(Pool::instance.mutex);
  std::erase_if(Pool::instance.recent, [&](Block* block) {
    block->is_recent = false;
    block->for_each([&](Object** slot) { block->is_recent |= is_young(*slot); });
    return !block->is_recent;
  });
}

RootTable& global_roots() {
  static constinit RootTable table;
  return table;
}

RootTable& weak_roots() {
  static constinit RootTable table(RootTable::Strength::kWeak);
  return table;
}

}  // namespace bromo
