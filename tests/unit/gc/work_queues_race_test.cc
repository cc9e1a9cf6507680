#include <gtest/gtest.h>

#include <atomic>
#include <vector>

#include "gc/tracing/work_queues.h"
#include "gc/tracing/workers.h"

namespace bromo::gc {
namespace {

TEST(Work, HoldsTheLongestRunAtTheTopOfTheHeap) {
  std::span<CompressedRef> run(pointer_at<CompressedRef>(kHeapEnd - 4), INT32_MAX);
  Work work(run);
  EXPECT_TRUE(work.is_run());
  EXPECT_EQ(work.run().data(), run.data());
  EXPECT_EQ(work.run().size(), run.size());
  EXPECT_FALSE(Work(run.data()).is_run());
}

// Node n of a binary tree has the children 2n and 2n + 1.
TEST(WorkQueues, EveryItemIsDoneOnceWhicheverWorkersTakePart) {
  constexpr uint32_t kWorkers = 8;
  constexpr size_t kNodes = 200'000;
  std::vector<std::atomic<int>> visits(kNodes);
  auto item = [](size_t node) { return Work(pointer_at<void>(8 * node)); };
  WorkQueues queues(kWorkers);
  run_in_parallel(kWorkers, [&](uint32_t worker) {
    WorkStack stack;
    queues.join();
    if (worker == 0) stack.push(item(1));
    do {
      while (!stack.is_empty()) {
        size_t node = stack.pop().address() / 8;
        visits[node]++;
        for (size_t child : {2 * node, 2 * node + 1}) {
          if (child < kNodes) stack.push(item(child));
        }
        if (stack.size() > 1) queues.offer_half(worker, stack);
      }
    } while (queues.refill(worker, stack));
  });
  for (size_t node = 1; node < kNodes; node++) ASSERT_EQ(visits[node], 1) << node;
}

}  // namespace
}  // namespace bromo::gc
