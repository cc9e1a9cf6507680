#include "base/prefault.h"

#include <gtest/gtest.h>
#include <sys/mman.h>

#include <algorithm>
#include <array>

#include "base/os.h"

namespace bromo {
namespace {

TEST(Prefault, TouchedPagesAreResidentAndUnchanged) {
  std::array<uint8_t, 4> is_resident{};
  size_t size = is_resident.size() * kPageSize;
  Address start = os::map(size, os::Access::kReadWrite);
  *pointer_at<uint8_t>(start) = 7;
  touch_pages(start, start + 3 * kPageSize);
  ASSERT_EQ(mincore(pointer_at<void>(start), size, is_resident.data()), 0);
  EXPECT_EQ(std::count(is_resident.begin(), is_resident.begin() + 3, 1), 3);
  EXPECT_EQ(*pointer_at<uint8_t>(start), 7);
  EXPECT_EQ(*pointer_at<uint8_t>(start + kPageSize), 0);
  os::unmap(start, size);
}

TEST(Prefault, TheFrontStaysJustAheadAndWithinTheSpace) {
  Address start = os::map(4 * kMB, os::Access::kReadWrite);
  Address end = start + 4 * kMB;
  PrefaultFront front;
  for (Address top = start; top < end; top += 48 * kKB) {
    front.stay_ahead_of(top, end);
    EXPECT_GT(front.address(), top);
    EXPECT_LE(front.address(), std::min(top + 256 * kKB, end));
  }
}

}  // namespace
}  // namespace bromo
