#include "base/bits.h"

#include <gtest/gtest.h>

namespace bromo {
namespace {

TEST(Alignment, RoundsToTheNearestMultipleInEachDirection) {
  EXPECT_EQ(align_down(4097, kPageSize), 4096);
  EXPECT_EQ(align_up(4097, kPageSize), 8192);
  EXPECT_EQ(align_up(4096, kPageSize), 4096);
}

}  // namespace
}  // namespace bromo
