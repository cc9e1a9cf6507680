#include "cache/store/shelf.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <string>
#include <vector>

#include "base/bits.h"
#include "base/text.h"
#include "cache/store/layout.h"
#include "cache/store/segment_writer.h"
#include "temporary_folder.h"

namespace bromo::cache {
namespace {

constexpr Digest kStore{1, 2};
constexpr int kSegmentCount = 4;

std::vector<uint8_t> record(int number) {
  return std::vector<uint8_t>(256 * kKB, static_cast<uint8_t>(number));
}

void write_segments(const std::string& folder) {
  for (int i = 0; i < kSegmentCount; i++) {
    SegmentWriter writer(folder, kStore);
    writer.add(combine(i), record(i), Use::kInPlace);
    ASSERT_TRUE(writer.publish(folder + "/" + std::to_string(i) + std::string(kSegmentSuffix)));
  }
}

void expect_every_record(const Shelf& shelf) {
  for (int i = 0; i < kSegmentCount; i++) {
    EXPECT_TRUE(std::ranges::equal(shelf.find(combine(i)).value(), record(i)));
  }
}

// Of all that this process has mapped from the folder.
size_t resident_kilobytes(const std::string& folder) {
  constexpr std::string_view kKey = "\nRss:";
  std::string maps = read_text_file("/proc/self/smaps").value();
  size_t total = 0;
  for (size_t at = maps.find(folder); at != std::string::npos; at = maps.find(folder, at + 1)) {
    total += std::stoul(maps.substr(maps.find(kKey, at) + kKey.size()));
  }
  return total;
}

TEST(Shelf, MergingKeepsEveryRecordInOneFile) {
  TemporaryFolder folder;
  write_segments(folder.path());
  Shelf shelf(folder.path(), kStore, Shelf::Trust::kAsTheVmItself);
  shelf.merge_all();
  EXPECT_EQ(list_folder(folder.path()).size(), 1);
  expect_every_record(shelf);
  expect_every_record(Shelf(folder.path(), kStore, Shelf::Trust::kAsTheVmItself));
}

TEST(Shelf, MergingLeavesNothingResident) {
  TemporaryFolder folder;
  write_segments(folder.path());
  Shelf shelf(folder.path(), kStore, Shelf::Trust::kAsTheVmItself);
  ASSERT_GT(resident_kilobytes(folder.path()), 0);
  shelf.merge_all();
  EXPECT_EQ(resident_kilobytes(folder.path()), 0);
}

}  // namespace
}  // namespace bromo::cache
