// Any bytes, read as a segment of the cache, give records that lie within them or none.
#include <cstring>
#include <vector>

#include "base/check.h"
#include "cache/store/segment.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using bromo::cache::Segment;
  const std::vector<uint8_t> file(data, data + size);
  const std::optional<Segment> segment = Segment::read(file, {});
  if (!segment) return 0;
  segment->for_each([&](const bromo::cache::RecordHeader& header, std::span<const uint8_t> bytes) {
    BROMO_CHECK(bytes.data() >= file.data() && bytes.data() + bytes.size() <= file.data() + size);
    segment->find(header.key);
  });
  segment->find({size, size});
  return 0;
}
