#include <gtest/gtest.h>

#include <vector>

#include "at_once.h"
#include "base/low_memory.h"
#include "model/root_table.h"

namespace bromo {
namespace {

TEST(LowMemory, RacersGetZeroedPagesOfTheirOwn) {
  at_once(kRacers, [](int racer) {
    for (size_t round = 0; round < 200; round++) {
      const size_t size = (1 + round % 3) * kPageSize;
      const Address start = allocate_low_pages(size);
      uint8_t& last = *pointer_at<uint8_t>(start + size - 1);
      ASSERT_EQ(last, 0);
      last = racer + 1;
      free_low_pages(allocate_low_pages(kPageSize), kPageSize);
      ASSERT_EQ(last, racer + 1);
      free_low_pages(start, size);
    }
  });
}

TEST(RootTable, RacersKeepTheirSlotsWhileTablesComeAndGo) {
  constexpr size_t kKept = 500;
  RootTable shared;
  at_once(kRacers, [&](int racer) {
    auto* object = pointer_at<Object>(8 * (racer + 1));
    std::vector<Object**> slots;
    while (slots.size() < kKept) {
      slots.push_back(shared.add(object));
      shared.remove(shared.add(object));
      RootTable own;
      ASSERT_FALSE(shared.contains(own.add(object)));
    }
    size_t seen = 0;
    shared.for_each([&](Object** slot) { seen += *slot == object; });
    EXPECT_EQ(seen, kKept);
    for (Object** slot : slots) ASSERT_EQ(*slot, object);
  });
}

}  // namespace
}  // namespace bromo
