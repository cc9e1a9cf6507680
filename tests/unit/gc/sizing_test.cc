#include <gtest/gtest.h>

#include "gc/collectors/heap_sizes.h"
#include "gc/collectors/policy.h"
#include "gc/collectors/tenuring.h"

namespace bromo::gc {
namespace {

constexpr int64_t kMilli = 1'000'000;
constexpr Goals kGoals{.time_share = 0.05, .pause_nanos = 200 * kMilli, .is_frugal = false};

TEST(HeapSizes, GivenSizesAreObeyedExactly) {
  HeapSizes sizes = HeapSizes::from(
      {.collector = Collector::kSerial, .initial_heap_size = 60 * kMB, .max_heap_size = 60 * kMB},
      16 * kGB);
  EXPECT_EQ(sizes.young_initial, 20 * kMB);
  EXPECT_EQ(sizes.young_max, 20 * kMB);
  EXPECT_EQ(sizes.old_initial, 40 * kMB);
  EXPECT_EQ(sizes.old_max, 40 * kMB);
  EXPECT_EQ(YoungLayout::of(sizes.young_max, 8).eden, 16 * kMB);
}

TEST(HeapSizes, WithNoFlagsTheHeapStartsSmallWhateverTheMachine) {
  HeapSizes sizes = HeapSizes::from({}, 64 * kGB);
  EXPECT_EQ(sizes.max, 16 * kGB);
  EXPECT_LE(sizes.initial, 48 * kMB);
  EXPECT_EQ(HeapSizes::from({}, 1024 * kGB).max, kLargestHeap);
}

TEST(HeapSizes, AContainerKeepsRoomForTheVmItself) {
  Options options{.flags_given = {"MaxRAMPercentage"}, .max_ram_percentage = 100};
  EXPECT_EQ(HeapSizes::from(options, 512 * kMB).max, 448 * kMB);
}

TEST(HeapSizes, AYoungGenerationAsLargeAsTheHeapLeavesSomeForTheOld) {
  HeapSizes sizes = HeapSizes::from(
      {.max_heap_size = 32 * kMB, .new_size = 64 * kMB, .max_new_size = 64 * kMB}, 16 * kGB);
  EXPECT_GT(sizes.old_max, 0);
  EXPECT_EQ(sizes.young_max + sizes.old_max, 32 * kMB);
}

// Returns the size after `count` pauses of that length, one in each period.
size_t young_size_after(int count, int64_t pause, int64_t period) {
  YoungSizer sizer(kGoals, 8 * kMB, 32 * kMB, 128 * kMB);
  for (int i = 1; i <= count; i++) sizer.record({i * period - pause, i * period}, 0);
  return sizer.size();
}

TEST(YoungSizer, GrowsToItsLimitWhileCollectingTakesTooLong) {
  EXPECT_EQ(young_size_after(10, 10 * kMilli, 50 * kMilli), 128 * kMB);
}

TEST(YoungSizer, BriefPausesPayForLittleGrowth) {
  EXPECT_GT(young_size_after(4, kMilli, 5 * kMilli), 32 * kMB);
  EXPECT_LT(young_size_after(4, kMilli, 5 * kMilli), 50 * kMB);
}

TEST(YoungSizer, OneLongPauseDoublesItOnlyOnce) {
  YoungSizer sizer(kGoals, 8 * kMB, 8 * kMB, kGB);
  sizer.record({0, 100 * kMilli}, 0);
  for (int i = 101; i < 110; i++) sizer.record({i * kMilli - kMilli / 500, i * kMilli}, 0);
  EXPECT_EQ(sizer.size(), 16 * kMB);
}

TEST(YoungSizer, StaysNearTheGoalAndShrinksFarBelowIt) {
  EXPECT_EQ(young_size_after(100, 2 * kMilli, 100 * kMilli), 32 * kMB);
  EXPECT_EQ(young_size_after(100, 1 * kMilli, 1000 * kMilli), 8 * kMB);
}

TEST(YoungSizer, ThePauseGoalWinsOverThroughput) {
  EXPECT_EQ(young_size_after(1, 400 * kMilli, 500 * kMilli), 16 * kMB);
}

TEST(YoungSizer, OneThatIsHeldGrowsOnlyLater) {
  YoungSizer sizer(kGoals, 8 * kMB, 32 * kMB, 128 * kMB);
  sizer.hold();
  for (int i = 1; i <= 100; i++) {
    sizer.record({(2 * i - 1) * kMilli, 2 * i * kMilli}, 0);
    if (i == 10) EXPECT_EQ(sizer.size(), 32 * kMB);
  }
  EXPECT_EQ(sizer.size(), 128 * kMB);
}

TEST(YoungSizer, AFrugalOneStaysSmallInAShortRunAndGrowsInALongOne) {
  YoungSizer sizer({0.03, 200 * kMilli, /*is_frugal=*/true}, 5 * kMB, 5 * kMB, kGB);
  auto run_until = [&, now = int64_t{0}](int64_t end) mutable {
    for (; now < end; now += 10 * kMilli) sizer.record({now + 8 * kMilli, now + 10 * kMilli}, 0);
  };
  run_until(500 * kMilli);
  EXPECT_LT(sizer.size(), 10 * kMB);
  run_until(4000 * kMilli);
  EXPECT_GT(sizer.size(), 64 * kMB);
}

TEST(OldSizer, FollowsTheLiveSetBothWays) {
  OldSizer sizer(kGoals, 24 * kMB, 4 * kGB);
  sizer.record({0, 100 * kMilli}, 300 * kMB);
  EXPECT_EQ(sizer.limit(), 1000 * kMB);
  sizer.fit(30 * kMB);
  EXPECT_EQ(sizer.limit(), 100 * kMB);
}

TEST(YoungLayout, SurvivorSpacesGrowAtEdensExpenseUpToAQuarterEach) {
  YoungLayout layout = YoungLayout::of(40 * kMB, 8);
  EXPECT_EQ(layout.with_survivors_of(0).survivor, 4 * kMB);
  EXPECT_EQ(layout.with_survivors_of(6 * kMB).eden, 28 * kMB);
  EXPECT_EQ(layout.with_survivors_of(kGB).survivor, 10 * kMB);
}

TEST(Tenuring, TheThresholdIsTheAgeAtWhichSurvivorsPassTheTarget) {
  Tenuring tenuring({}, /*may_adapt=*/false);
  tenuring.record({.ages = {0, 20, 20, 20}}, {.used_before = 40, .capacity = 100}, 0);
  EXPECT_EQ(tenuring.threshold(), 3);
  tenuring.record({.ages = {0, 20, 20}}, {.used_before = 60, .capacity = 100}, 0);
  EXPECT_EQ(tenuring.threshold(), 15);
}

// The survivor space overflows, and `again` of the 100 bytes that it held survive.
void overflow(Tenuring& tenuring, size_t again) {
  tenuring.record({.ages = {0, 100}, .promoted_bytes = 100 + again, .bytes_surviving_again = again},
                  {.used_before = 100, .capacity = 100}, 0);
}

TEST(Tenuring, SurvivorsThatDieYoungGetMoreRoom) {
  Tenuring tenuring({}, /*may_adapt=*/true);
  for (int i = 0; i < 3; i++) overflow(tenuring, 0);
  EXPECT_GE(tenuring.wanted_room(), 200);
  EXPECT_EQ(tenuring.threshold(), 1);
}

TEST(Tenuring, SurvivorsThatAllLiveOnArePromotedAtOnceForAWhile) {
  Tenuring tenuring({}, /*may_adapt=*/true);
  overflow(tenuring, 100);
  EXPECT_EQ(tenuring.wanted_room(), 0);
  EXPECT_EQ(tenuring.threshold(), 0);
  for (int i = 0; i < 8; i++) tenuring.record({.promoted_bytes = 200}, {0, 100}, 0);
  EXPECT_GT(tenuring.threshold(), 0);
}

TEST(Tenuring, AFlagThatTunesItTurnsAdaptingOff) {
  Tenuring tenuring({.flags_given = {"SurvivorRatio"}}, /*may_adapt=*/true);
  overflow(tenuring, 100);
  EXPECT_EQ(tenuring.threshold(), 1);
}

}  // namespace
}  // namespace bromo::gc
