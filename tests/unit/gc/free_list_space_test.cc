#include "gc/memory/free_list_space.h"

#include <gtest/gtest.h>

#include "gc/low_heap.h"

namespace bromo::gc {
namespace {

// A full space of 64 KB, in which only the last 4 KB of each 16 KB are live.
class SweptSpace : public testing::Test {
 protected:
  void SetUp() override {
    Range heap = reserve_low_heap(64 * kKB);
    space.set_reserved(heap);
    space.set_capacity(64 * kKB);
    ASSERT_TRUE(space.allocate(64 * kKB, 64 * kKB));
    for (size_t end = 16 * kKB; end <= 64 * kKB; end += 16 * kKB) {
      mark_map.set({heap.start + end - 4 * kKB, heap.start + end}, Sharing::kAlone);
    }
    space.begin_sweep();
  }

  FreeListSpace space;
};

TEST_F(SweptSpace, OnlyLiveBytesCountAsUsed) {
  while (space.sweep_some()) continue;
  EXPECT_EQ(space.used(), 16 * kKB);
}

TEST_F(SweptSpace, AllocationSweepsOnDemandAndAvoidsLiveObjects) {
  size_t allocated = 0;
  while (Chunk chunk = space.allocate(256, 5 * kKB)) {
    EXPECT_EQ(mark_map.count(chunk), 0);
    mark_map.set(chunk, Sharing::kAlone);
    allocated += chunk.size();
  }
  EXPECT_EQ(allocated, 48 * kKB);
}

TEST_F(SweptSpace, FragmentationRefusesWhatNoHoleHolds) {
  EXPECT_FALSE(space.allocate(13 * kKB, 13 * kKB));
  EXPECT_TRUE(space.allocate(12 * kKB, 12 * kKB));
}

}  // namespace
}  // namespace bromo::gc
