#include "cache/store/segment.h"

#include <gtest/gtest.h>

#include <random>
#include <vector>

#include "base/text.h"
#include "cache/store/segment_writer.h"
#include "temporary_folder.h"

namespace bromo::cache {
namespace {

constexpr Digest kStore{1, 2};
constexpr int kRecordCount = 200;

std::vector<uint8_t> record(int number) {
  return std::vector<uint8_t>(number, static_cast<uint8_t>(number));
}

std::vector<uint8_t> write_segment() {
  TemporaryFolder folder;
  std::string path = folder.path() + "/1.segment";
  SegmentWriter writer(folder.path(), kStore);
  writer.add(combine(0), record(99), Use::kInPlace);
  for (int i = 0; i < kRecordCount; i++) writer.add(combine(i), record(i), static_cast<Use>(i % 2));
  EXPECT_TRUE(writer.publish(path));
  std::string contents = read_text_file(path).value();
  return {contents.begin(), contents.end()};
}

// Returns how many were found.
int expect_no_wrong_record(const Segment& segment) {
  int count = 0;
  for (int i = 0; i < kRecordCount; i++) {
    auto found = segment.find(combine(i));
    if (!found) continue;
    EXPECT_EQ(std::vector(found->begin(), found->end()), record(i));
    count++;
  }
  return count;
}

TEST(Segment, HasTheLastRecordOfEachKey) {
  std::vector<uint8_t> file = write_segment();
  Segment segment = Segment::read(file, kStore).value();
  EXPECT_EQ(expect_no_wrong_record(segment), kRecordCount);
  EXPECT_FALSE(segment.find(combine(kRecordCount)));
}

TEST(Segment, IsRefusedByAnotherStoreOrWhenCutShort) {
  std::vector<uint8_t> file = write_segment();
  EXPECT_FALSE(Segment::read(file, {3, 4}));
  for (size_t size = 0; size < file.size(); size++) {
    EXPECT_FALSE(Segment::read(std::span(file).first(size), kStore));
  }
}

TEST(Segment, NeverGivesADamagedRecord) {
  const std::vector<uint8_t> whole = write_segment();
  std::mt19937 random(1);
  for (int round = 0; round < 500; round++) {
    std::vector<uint8_t> file = whole;
    for (int i = 0; i < 20; i++) file[random() % file.size()] ^= 1 << random() % 8;
    if (auto segment = Segment::read(file, kStore)) expect_no_wrong_record(*segment);
  }
}

// Merging chooses a batch by it.
TEST(Segment, SkipsARecordWhoseUseIsDamaged) {
  std::vector<uint8_t> file = write_segment();
  const uint8_t* bytes = Segment::read(file, kStore)->find(combine(1))->data();
  file[bytes - file.data() - sizeof(RecordHeader) + offsetof(RecordHeader, use)] = 2;
  int count = 0;
  Segment::read(file, kStore)->for_each([&](const RecordHeader& header, std::span<const uint8_t>) {
    EXPECT_NE(header.key, combine(1));
    count++;
  });
  EXPECT_EQ(count, kRecordCount - 1);
}

}  // namespace
}  // namespace bromo::cache
