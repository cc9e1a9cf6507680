#include "model/root_table.h"

#include <gtest/gtest.h>

#include <set>

#include "base/bits.h"

namespace bromo {
namespace {

Object* object(size_t number) { return pointer_at<Object>(8 * number); }

std::set<Object*> recent_weak_roots() {
  std::set<Object*> found;
  RootTable::for_each_of(RootTable::Strength::kWeak, RootTable::Slots::kRecent,
                         [&](Object** slot) { found.insert(*slot); });
  return found;
}

TEST(RootTable, ContainsExactlyItsOwnLiveSlotsAndReusesOthers) {
  RootTable table;
  RootTable other;
  Object** first = table.add(object(1));
  for (size_t i = 2; i <= 100; i++) table.add(object(i));
  Object* local = nullptr;
  EXPECT_TRUE(table.contains(first));
  EXPECT_FALSE(other.contains(first));
  EXPECT_FALSE(table.contains(&local));
  table.remove(first);
  EXPECT_FALSE(table.contains(first));
  EXPECT_EQ(table.add(object(1)), first);
  size_t count = 0;
  table.for_each([&](Object**) { count++; });
  EXPECT_EQ(count, 100);
}

TEST(RootTable, ASlotIsRecentForAsLongAsItsObjectIsYoung) {
  RootTable table(RootTable::Strength::kWeak);
  for (size_t i = 1; i <= 100; i++) table.add(object(i));
  RootTable::forget_old_slots([](Object* each) { return each == object(100); });
  EXPECT_TRUE(recent_weak_roots().contains(object(100)));
  EXPECT_FALSE(recent_weak_roots().contains(object(1)));
  RootTable::forget_old_slots([](Object*) { return false; });
  EXPECT_TRUE(recent_weak_roots().empty());
}

}  // namespace
}  // namespace bromo
