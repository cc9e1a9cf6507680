#include "base/radix_sort.h"

#include <gtest/gtest.h>

#include <random>

namespace bromo {
namespace {

template <typename Key>
void expect_sorted_at_every_spread() {
  std::mt19937_64 random(1);
  for (size_t count : {0, 1, 2, 15, 16, 17, 500, 20000}) {
    for (int shifts : {1, 8, std::numeric_limits<Key>::digits}) {
      std::vector<Key> keys(count);
      for (Key& key : keys) {
        key = static_cast<Key>(random());
        key >>= random() % shifts;
      }
      std::vector<Key> expected = keys;
      std::ranges::sort(expected);
      std::vector<Key> spare(count);
      RadixSort<Key>::sort(keys, spare);
      EXPECT_EQ(keys, expected);
    }
  }
}

TEST(RadixSort, AgreesWithASortThatCompares) {
  expect_sorted_at_every_spread<uint32_t>();
  expect_sorted_at_every_spread<uint64_t>();
}

}  // namespace
}  // namespace bromo
