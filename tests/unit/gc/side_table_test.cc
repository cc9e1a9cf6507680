#include "gc/memory/side_table.h"

#include <gtest/gtest.h>

#include <random>
#include <vector>

#include "gc/memory/card_table.h"
#include "gc/memory/mark_map.h"

namespace bromo::gc {
namespace {

// The tables never touch the heap, so none is mapped here.
constexpr Range kHeap{4 * kGB, 4 * kGB + kMB};

Range at(size_t start, size_t end) { return {kHeap.start + start, kHeap.start + end}; }

TEST(Bitmap, AgreesWithAVectorOfBooleansOnRandomRanges) {
  constexpr size_t kBits = 400;
  Bitmap<3> bitmap;
  ASSERT_TRUE(bitmap.reserve(kHeap));
  std::vector<bool> model(kBits);
  std::mt19937 random(1);
  for (int step = 0; step < 2000; step++) {
    auto [low, high] = std::minmax({random() % kBits, random() % kBits});
    Range range = at(8 * low, 8 * high);
    auto first = model.begin() + low;
    auto last = model.begin() + high;
    EXPECT_EQ(bitmap.count(range), 8 * std::count(first, last, true));
    EXPECT_EQ(bitmap.find_set(range), range.start + 8 * (std::find(first, last, true) - first));
    EXPECT_EQ(bitmap.find_clear(range), range.start + 8 * (std::find(first, last, false) - first));
    bool value = random() % 2 == 0;
    Sharing sharing = random() % 2 == 0 ? Sharing::kAlone : Sharing::kShared;
    value ? bitmap.set(range, sharing) : bitmap.clear(range, sharing);
    std::fill(first, last, value);
  }
}

TEST(CardTable, TakingDirtyCardsCleansOnlyThoseInTheRange) {
  CardTable cards;
  ASSERT_TRUE(cards.reserve(kHeap));
  for (size_t card : {0, 63, 64, 200, 201}) cards.dirty(kHeap.start + card * kCardSize + 4);
  std::vector<Card> taken;
  cards.take_dirty(at(kCardSize, 200 * kCardSize + 8), taken);
  auto card = [](size_t index) { return card_of(kHeap.start + index * kCardSize); };
  EXPECT_EQ(taken, (std::vector{card(63), card(64), card(200)}));
  std::vector<Card> left;
  cards.list_dirty(kHeap, left);
  EXPECT_EQ(left, (std::vector{card(0), card(201)}));
}

TEST(MarkMap, AnObjectIsMarkedOnceAndKnownInTheStripesThatItReaches) {
  constexpr size_t kStripe = MarkMap::kStripeSize;
  MarkMap marks;
  ASSERT_TRUE(marks.reserve(kHeap));
  Range object = at(kStripe - 16, 2 * kStripe + 24);
  EXPECT_TRUE(marks.try_mark<Sharing::kShared>(object));
  EXPECT_FALSE(marks.try_mark<Sharing::kAlone>(object));
  EXPECT_EQ(marks.count(kHeap), object.size());
  EXPECT_EQ(marks.end_of_overhang(kHeap.start), kHeap.start);
  EXPECT_EQ(marks.end_of_overhang(kHeap.start + kStripe), object.end);
  EXPECT_EQ(marks.end_of_overhang(kHeap.start + 2 * kStripe), object.end);
  EXPECT_EQ(marks.end_of_overhang(kHeap.start + 3 * kStripe), kHeap.start + 3 * kStripe);
}

}  // namespace
}  // namespace bromo::gc
