// The spaces and tables that workers share.
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <vector>

#include "at_once.h"
#include "gc/low_heap.h"
#include "gc/memory/free_list_space.h"
#include "gc/memory/mark_map.h"

namespace bromo::gc {
namespace {

constexpr size_t kHeapSize = 4 * kMB;

// Each racer allocates until it is refused, and gives back the end of every chunk.
std::vector<Range> fill(Allocator& space, FunctionRef<void()> meanwhile) {
  std::array<std::vector<Range>, kRacers> taken;
  at_once(kRacers + 1, [&](int racer) {
    if (racer == kRacers) return meanwhile();
    while (const Chunk chunk = space.allocate(512, 768)) {
      taken[racer].push_back({chunk.start, chunk.start + 512});
      space.give_back({chunk.start + 512, chunk.end});
    }
  });
  std::vector<Range> all;
  for (const std::vector<Range>& own : taken) all.insert(all.end(), own.begin(), own.end());
  return all;
}

void expect_disjoint_within(Range heap, std::vector<Range> ranges) {
  std::ranges::sort(ranges, {}, &Range::start);
  EXPECT_GE(ranges.front().start, heap.start);
  EXPECT_LE(ranges.back().end, heap.end);
  for (size_t i = 1; i < ranges.size(); i++) ASSERT_LE(ranges[i - 1].end, ranges[i].start);
}

TEST(BumpSpace, RacersGetDisjointChunks) {
  const Range heap = reserve_low_heap(kHeapSize);
  BumpSpace space;
  space.set_reserved(heap);
  space.set_capacity(heap.size());
  const std::vector<Range> chunks = fill(space, [] {});
  ASSERT_GE(chunks.size(), heap.size() / 768);
  expect_disjoint_within(heap, chunks);
}

TEST(FreeListSpace, RacersAvoidEachOtherAndLiveObjectsDuringASweep) {
  const Range heap = reserve_low_heap(kHeapSize);
  FreeListSpace space;
  space.set_reserved(heap);
  space.set_capacity(heap.size());
  ASSERT_TRUE(space.allocate(heap.size(), heap.size()));
  std::vector<Range> live;
  for (Address start = heap.start; start < heap.end; start += 4 * kKB) {
    mark_map.set(live.emplace_back(start, start + 40), Sharing::kAlone);
  }
  space.begin_sweep();
  std::vector<Range> chunks = fill(space, [&] {
    while (space.sweep_some()) continue;
  });
  ASSERT_GE(chunks.size(), 4 * live.size());
  chunks.insert(chunks.end(), live.begin(), live.end());
  expect_disjoint_within(heap, chunks);
}

TEST(MarkMap, OneRacerMarksEachObject) {
  const Range heap = reserve_low_heap(kHeapSize);
  MarkMap marks;
  ASSERT_TRUE(marks.reserve(heap));
  std::vector<Range> objects;
  for (Address start = heap.start; objects.size() < 5000; start = objects.back().end) {
    objects.push_back({start, start + 8 * (1 + objects.size() % 150)});
  }
  std::atomic<size_t> wins = 0;
  at_once(kRacers, [&](int /*racer*/) {
    size_t own = 0;
    for (Range object : objects) {
      own += !marks.test(object.start) && marks.try_mark<Sharing::kShared>(object);
    }
    wins += own;
  });
  EXPECT_EQ(wins, objects.size());
  EXPECT_EQ(marks.count(heap), objects.back().end - heap.start);
}

TEST(Bitmap, RacersThatShareWordsLoseNoChange) {
  const Range heap = reserve_low_heap(kHeapSize);
  const Range used{heap.start, heap.start + 64 * kKB};
  Bitmap<3> bitmap;
  ASSERT_TRUE(bitmap.reserve(heap));
  at_once(kRacers, [&](int racer) {
    for (Address own = used.start + 16 * racer; own < used.end; own += 16 * kRacers) {
      bitmap.set({own, own + 16}, Sharing::kShared);
      bitmap.clear({own, own + 8}, Sharing::kShared);
    }
  });
  EXPECT_EQ(bitmap.count(heap), used.size() / 2);
}

}  // namespace
}  // namespace bromo::gc
