#include <gtest/gtest.h>

#include <vector>

#include "at_once.h"
#include "code/code_heap.h"

namespace bromo {
namespace {

TEST(CodeHeap, RacersFindTheirBlocksWhileOthersAreFreed) {
  ASSERT_TRUE(code_heap::capacity() != 0 || code_heap::initialize(16 * kMB));
  const size_t used_before = code_heap::used();
  at_once(kRacers, [](int /*racer*/) {
    std::vector<CodeBlock*> kept;
    for (size_t size = 1; size < 300; size++) {
      CodeBlock* dropped = code_heap::allocate(size, CodeKind::kStub);
      kept.push_back(code_heap::allocate(3 * size, CodeKind::kStub));
      code_heap::free(*dropped);
    }
    for (CodeBlock* block : kept) {
      EXPECT_EQ(code_heap::find(block->start), block);
      EXPECT_EQ(code_heap::find(block->start + block->size), block);
      code_heap::free(*block);
    }
  });
  EXPECT_EQ(code_heap::used(), used_before);
}

}  // namespace
}  // namespace bromo
