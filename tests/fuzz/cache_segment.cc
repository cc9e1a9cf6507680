// Any bytes, as a segment of the cache. They are read in memory, where the sanitizer sees their
// ends, and then as the files of a shelf, which is searched and merged.
#include <unistd.h>

#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>

#include "base/check.h"
#include "base/text.h"
#include "cache/store/segment_writer.h"
#include "cache/store/shelf.h"
#include "fuzz/support/target.h"

namespace bromo::fuzz {
namespace {

using cache::Footer;
using cache::RecordHeader;
using cache::Segment;
using cache::Shelf;

constexpr Digest kStore{1, 2};
constexpr int kMostRecords = 12;

// Of this process alone, and empty between inputs.
const std::string& folder() {
  static std::string path;
  if (!path.empty()) return path;
  path = std::filesystem::temp_directory_path() / "bromo-fuzz-XXXXXX";
  BROMO_CHECK(mkdtemp(path.data()) != nullptr);
  std::atexit([] { rmdir(path.c_str()); });
  return path;
}

void empty_folder() {
  for (const std::string& name : cache::list_folder(folder())) {
    unlink((folder() + "/" + name).c_str());
  }
}

// Mutations that change the size would seldom get past the footer without this.
std::vector<uint8_t> with_true_size(Input input) {
  std::vector<uint8_t> file(input.begin(), input.end());
  const uint64_t size = file.size();
  if (size >= sizeof(Footer)) {
    std::memcpy(&file[size - sizeof(Footer) + offsetof(Footer, file_size)], &size, sizeof size);
  }
  return file;
}

void check_records(const Segment& segment, Input file) {
  segment.for_each([&](const RecordHeader& header, Input bytes) {
    BROMO_CHECK(bytes.data() >= file.data() && bytes.end() <= file.end());
    BROMO_CHECK(cache::checksum_of(header.key, bytes) == header.checksum);
  });
  for (int i = 0; i <= kMostRecords; i++) {
    if (segment.find(combine(i))) BROMO_CHECK(segment.may_contain(combine(i)));
  }
}

// What either way of reading finds must survive a merge.
void check_shelf(Input file) {
  for (const char* name : {"/1.segment", "/2.segment"}) {
    std::ofstream(folder() + name, std::ios::binary) << as_text(file);
  }
  const Shelf shelf(folder(), kStore, Shelf::Trust::kAsTheVmItself);
  shelf.merge_all();
  const Shelf merged(folder(), kStore, Shelf::Trust::kAsTheVmItself);
  for (int i = 0; i <= kMostRecords; i++) {
    const auto found = shelf.find(combine(i));
    const auto copied = shelf.copy(combine(i));
    if (found && copied) BROMO_CHECK(as_text(*found) == as_text(*copied));
    if (found) BROMO_CHECK(as_text(merged.copy(combine(i)).value()) == as_text(*found));
  }
  empty_folder();
}

}  // namespace

std::vector<std::string> seeds() {
  const std::string path = folder() + "/seed";
  std::vector<std::string> all;
  for (int count = 0; count <= kMostRecords; count++) {
    cache::SegmentWriter writer(folder(), kStore);
    for (int i = 0; i < count; i++) {
      writer.add(combine(i), as_input(std::string(i * i, 'r')), static_cast<cache::Use>(i % 2));
    }
    BROMO_CHECK(writer.publish(path));
    all.push_back(read_text_file(path).value());
  }
  empty_folder();
  return all;
}

bool run(Input input) {
  Segment::read(std::vector(input.begin(), input.end()), kStore);
  const std::vector<uint8_t> file = with_true_size(input);
  const std::optional<Segment> segment = Segment::read(file, kStore);
  if (!segment) return false;
  check_records(*segment, file);
  check_shelf(file);
  return true;
}

}  // namespace bromo::fuzz
