#include "threads/pause_streak.h"

#include <gtest/gtest.h>

namespace bromo {
namespace {

constexpr int64_t kStart = 1'000'000'000;
constexpr int64_t kLongEnd = kStart + PauseStreak::kLongStreakNanos;

PauseStreak after_one_long_pause(bool has_held_up_threads) {
  PauseStreak streak;
  streak.begin_pause(kStart);
  streak.end_pause(kLongEnd, has_held_up_threads);
  return streak;
}

TEST(PauseStreak, ALongPauseIsFollowedByABreak) {
  EXPECT_EQ(after_one_long_pause(true).end_of_break(kLongEnd + 1),
            kLongEnd + PauseStreak::kBreakNanos);
}

TEST(PauseStreak, NoBreakIsDueIfNoThreadWasHeldUp) {
  EXPECT_FALSE(after_one_long_pause(false).end_of_break(kLongEnd + 1));
}

TEST(PauseStreak, NoBreakIsDueOnceThreadsHaveHadTimeToRun) {
  EXPECT_FALSE(after_one_long_pause(true).end_of_break(kLongEnd + PauseStreak::kShortGapNanos));
}

TEST(PauseStreak, ShortPausesWaitOnlyOnceTheyAddUp) {
  constexpr int64_t kLength = PauseStreak::kLongStreakNanos / 10;
  PauseStreak streak;
  for (int64_t now = kStart; now < kLongEnd; now += kLength) {
    EXPECT_FALSE(streak.end_of_break(now));
    streak.begin_pause(now);
    streak.end_pause(now + kLength, true);
  }
  EXPECT_TRUE(streak.end_of_break(kLongEnd));
}

}  // namespace
}  // namespace bromo
