#include "cache/store/segment_writer.h"

#include <fcntl.h>
#include <unistd.h>

#include <bit>
#include <cstdio>
#include <cstdlib>

#include "base/bits.h"
#include "cache/store/layout.h"

namespace bromo::cache {

namespace {

constexpr size_t kBatchSize = 256 * kKB;

template <typename T>
void append(std::string& bytes, std::span<T> values) {
  bytes.append(reinterpret_cast<const char*>(values.data()), values.size_bytes());
}

}  // namespace

SegmentWriter::SegmentWriter(const std::string& folder, Digest store_id)
    : store_id_(store_id),
      draft_path_(folder + "/XXXXXX" + std::string(kDraftSuffix)),
      file_(mkostemps(draft_path_.data(), kDraftSuffix.size(), O_CLOEXEC)),
      is_ok_(file_ >= 0) {}

SegmentWriter::~SegmentWriter() {
  if (file_ < 0) return;
  close(file_);
  unlink(draft_path_.c_str());
}

void SegmentWriter::add(Digest key, std::span<const uint8_t> bytes, Use use) {
  if (!is_ok_) return;
  Batch& batch = batches_[to_number(use)];
  RecordHeader header{key, checksum_of(key, bytes), static_cast<uint32_t>(bytes.size()), use};
  auto position = static_cast<uint32_t>(batch.bytes.size() / kRecordAlignment);
  batch.slots.emplace_back(key, IndexSlot{IndexSlot::tag_of(key), position, header.size});
  append(batch.bytes, std::span(&header, 1));
  append(batch.bytes, bytes);
  batch.bytes.resize(align_up(batch.bytes.size(), kRecordAlignment));
  if (batch.bytes.size() >= kBatchSize) write(batch);
}

void SegmentWriter::write(Batch& batch) {
  for (auto [key, slot] : batch.slots) {
    slot.position += written_ / kRecordAlignment;
    slots_.emplace_back(key, slot);
  }
  is_ok_ =
      is_ok_ && ::write(file_, batch.bytes.data(), batch.bytes.size()) == std::ssize(batch.bytes);
  written_ += batch.bytes.size();
  batch.bytes.clear();
  batch.slots.clear();
}

bool SegmentWriter::publish(const std::string& path) {
  for (Batch& batch : batches_) write(batch);
  std::vector<IndexSlot> index(std::bit_ceil(slots_.size() * 3 / 2 + 2));
  for (auto [key, slot] : slots_) {
    size_t at = key.low % index.size();
    while (index[at].tag != 0 && index[at].tag != slot.tag) at = (at + 1) % index.size();
    index[at] = slot;
  }
  Batch& last = batches_[0];
  append(last.bytes, std::span(index));
  Footer footer{store_id_, index.size(), size() + sizeof(Footer)};
  append(last.bytes, std::span(&footer, 1));
  write(last);
  return is_ok_ && std::rename(draft_path_.c_str(), path.c_str()) == 0;
}

}  // namespace bromo::cache
