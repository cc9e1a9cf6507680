#include "cache/store/segment.h"

#include <sys/uio.h>

#include <algorithm>
#include <bit>
#include <vector>

#include "base/log.h"

namespace bromo::cache {
namespace {

bool is_intact(const RecordHeader& header, std::span<const uint8_t> bytes) {
  if (checksum_of(header.key, bytes) == header.checksum) return true;
  log(LogTag::kCache, "Ignored a damaged record");
  return false;
}

std::optional<std::span<const uint8_t>> intact_bytes(const RecordHeader& header) {
  std::span bytes(reinterpret_cast<const uint8_t*>(&header + 1), header.size);
  return is_intact(header, bytes) ? std::optional(bytes) : std::nullopt;
}

}  // namespace

std::optional<Segment> Segment::read(std::span<const uint8_t> file, Digest store_id) {
  if (file.size() < sizeof(Footer) || file.size() % alignof(Footer) != 0) return std::nullopt;
  size_t before_footer = file.size() - sizeof(Footer);
  const auto& footer = *reinterpret_cast<const Footer*>(file.data() + before_footer);
  if (footer.store_id != store_id || footer.file_size != file.size() ||
      !std::has_single_bit(footer.slot_count) ||
      footer.slot_count > before_footer / sizeof(IndexSlot)) {
    return std::nullopt;
  }
  Segment segment;
  segment.records_ = file.first(before_footer - footer.slot_count * sizeof(IndexSlot));
  segment.index_ = {reinterpret_cast<const IndexSlot*>(file.data() + segment.records_.size()),
                    footer.slot_count};
  segment.file_size_ = file.size();
  return segment;
}

// Null unless the whole record is within the file, and has a known use: no checksum covers that.
const RecordHeader* Segment::header_at(uint32_t position) const {
  size_t start = size_t{position} * kRecordAlignment;
  if (start + sizeof(RecordHeader) > records_.size()) return nullptr;
  const auto* header = reinterpret_cast<const RecordHeader*>(records_.data() + start);
  if (header->use != Use::kInPlace && header->use != Use::kCopied) return nullptr;
  return header->size <= records_.size() - start - sizeof(RecordHeader) ? header : nullptr;
}

// Of two keys with one tag in one run of slots, the second is lost.
const IndexSlot* Segment::find_slot(Digest key) const {
  for (size_t probe = 0; probe < index_.size(); probe++) {
    const IndexSlot& slot = index_[(key.low + probe) & (index_.size() - 1)];
    if (slot.tag == 0) break;
    if (slot.tag == IndexSlot::tag_of(key)) return &slot;
  }
  return nullptr;
}

std::optional<std::span<const uint8_t>> Segment::find(Digest key) const {
  const IndexSlot* slot = find_slot(key);
  const RecordHeader* header = slot == nullptr ? nullptr : header_at(slot->position);
  if (header == nullptr || header->key != key) return std::nullopt;
  return intact_bytes(*header);
}

std::optional<std::vector<uint8_t>> Segment::copy(Digest key, int file) const {
  const IndexSlot* slot = find_slot(key);
  if (slot == nullptr || slot->size > records_.size()) return std::nullopt;
  RecordHeader header{};
  std::vector<uint8_t> bytes(slot->size);
  std::array<iovec, 2> parts{{{&header, sizeof(header)}, {bytes.data(), bytes.size()}}};
  auto start = static_cast<off_t>(slot->position * kRecordAlignment);
  bool is_whole = preadv(file, parts.data(), parts.size(), start) ==
                  static_cast<ssize_t>(sizeof(header) + bytes.size());
  if (!is_whole || header.key != key || !is_intact(header, bytes)) return std::nullopt;
  return bytes;
}

void Segment::for_each(
    FunctionRef<void(const RecordHeader&, std::span<const uint8_t>)> visit) const {
  std::vector<uint32_t> positions;
  for (IndexSlot slot : index_) {
    if (slot.tag != 0) positions.push_back(slot.position);
  }
  std::ranges::sort(positions);
  for (uint32_t position : positions) {
    const RecordHeader* header = header_at(position);
    if (header == nullptr) continue;
    if (auto bytes = intact_bytes(*header)) visit(*header, *bytes);
  }
}

}  // namespace bromo::cache
