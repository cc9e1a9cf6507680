#include "cache/store/segment_writer.h"

#include <fcntl.h>
#include <unistd.h>

#include <bit>
#include <cstdlib>

#include "base/bits.h"
#include "cache/store/layout.h"

namespace bromo::cache {

SegmentWriter::SegmentWriter(const std::string& folder, Digest store_id)
    : store_id_(store_id),
      draft_path_(folder + "/XXXXXX" + std::string(kDraftSuffix)),
      buffer_(64 * kKB) {
  int descriptor = mkostemps(draft_path_.data(), kDraftSuffix.size(), O_CLOEXEC);
  if (descriptor < 0) return;
  file_ = fdopen(descriptor, "w");
  if (file_ != nullptr) std::setvbuf(file_, buffer_.data(), _IOFBF, buffer_.size());
}

SegmentWriter::~SegmentWriter() {
  if (file_ == nullptr) return;
  std::fclose(file_);
  unlink(draft_path_.c_str());
}

void SegmentWriter::write(const void* data, size_t size) {
  std::fwrite(data, 1, size, file_);
  size_ += size;
}

void SegmentWriter::add(Digest key, std::span<const uint8_t> bytes) {
  constexpr std::array<uint8_t, kRecordAlignment> kPadding{};
  if (!is_ok()) return;
  positions_[key] = static_cast<uint32_t>(size_ / kRecordAlignment);
  RecordHeader header{key, checksum_of(key, bytes), bytes.size()};
  write(&header, sizeof(header));
  write(bytes.data(), bytes.size());
  write(kPadding.data(), align_up(size_, kRecordAlignment) - size_);
}

bool SegmentWriter::publish(const std::string& path) {
  if (!is_ok()) return false;
  std::vector<IndexSlot> index(std::bit_ceil(positions_.size() * 3 / 2 + 1));
  for (auto [key, position] : positions_) {
    size_t slot = key.low % index.size();
    while (index[slot].tag != 0) slot = (slot + 1) % index.size();
    index[slot] = {IndexSlot::tag_of(key), position};
  }
  write(index.data(), index.size() * sizeof(IndexSlot));
  Footer footer{store_id_, index.size(), size_ + sizeof(Footer)};
  write(&footer, sizeof(footer));
  return std::fflush(file_) == 0 && is_ok() && std::rename(draft_path_.c_str(), path.c_str()) == 0;
}

}  // namespace bromo::cache
