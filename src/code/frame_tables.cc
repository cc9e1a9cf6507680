#include "code/frame_tables.h"

namespace bromo {
namespace {

// A kind shares a varint with the small number that goes with it.
constexpr int kKindBits = 3;
constexpr uint64_t kKindMask = (1 << kKindBits) - 1;

}  // namespace

void SiteWriter::write_header(const SiteHeader& header) {
  uint64_t detail = header.is_trap() ? to_number(header.reason) : header.landing_pad;
  write_number(header.scope);
  write_number(detail << kKindBits | to_number(header.kind));
}

SiteHeader SiteReader::read_header() {
  SiteHeader header{.scope = static_cast<int32_t>(read_number())};
  uint32_t packed = read_number();
  header.kind = static_cast<SiteKind>(packed & kKindMask);
  if (header.is_trap()) {
    header.reason = static_cast<TrapReason>(packed >> kKindBits);
  } else {
    header.landing_pad = packed >> kKindBits;
  }
  return header;
}

void SiteReader::skip_references() {
  read_number();
  for (uint32_t count = read_number(); count > 0; count--) read_number();
}

void SiteWriter::write_value(StoredValue value) {
  if (value.kind != StoredValue::Kind::kNumber) {
    return write_number(value.payload << kKindBits | to_number(value.kind));
  }
  write_number(to_number(value.kind));
  write_number(value.payload);
}

StoredValue SiteReader::read_value() {
  uint64_t packed = read_varint(position_);
  auto kind = static_cast<StoredValue::Kind>(packed & kKindMask);
  return {kind, kind == StoredValue::Kind::kNumber ? read_varint(position_) : packed >> kKindBits};
}

}  // namespace bromo
