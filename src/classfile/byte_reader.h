// Reads a class file front to back. A read past the end yields zero and marks the reader as
// overrun, so callers test once per structure instead of once per number.
#pragma once

#include <cstdint>
#include <span>

#include "classfile/big_endian.h"

namespace bromo {

class ByteReader {
 public:
  explicit ByteReader(std::span<const uint8_t> bytes)
      : at_(bytes.data()), end_(bytes.data() + bytes.size()) {}

  bool is_overrun() const { return is_overrun_; }
  size_t remaining() const { return static_cast<size_t>(end_ - at_); }
  // Whether it has read all of its bytes and no more.
  bool is_exactly_done() const { return at_ == end_ && !is_overrun_; }
  const uint8_t* position() const { return at_; }

  uint8_t u1() { return skip(1) ? at_[-1] : 0; }
  uint16_t u2() { return skip(2) ? read_u2(at_ - 2) : 0; }
  uint32_t u4() { return skip(4) ? read_u4(at_ - 4) : 0; }
  CpIndex index() { return CpIndex{u2()}; }
  std::span<const uint8_t> bytes(size_t size) {
    const uint8_t* start = at_;
    return {start, skip(size) ? size : 0};
  }

  bool skip(size_t size) {
    if (size > remaining()) [[unlikely]] {
      at_ = end_;
      is_overrun_ = true;
      return false;
    }
    at_ += size;
    return true;
  }

 private:
  const uint8_t* at_;
  const uint8_t* end_;
  bool is_overrun_ = false;
};

// Reads a table of attributes, and calls `visit` with each one's name index and `info`.
template <typename Visit>
void read_attributes(ByteReader& reader, Visit visit) {
  for (int count = reader.u2(); count > 0; count--) {
    CpIndex name = reader.index();
    std::span<const uint8_t> info = reader.bytes(reader.u4());
    if (reader.is_overrun()) return;
    visit(name, info);
  }
}

}  // namespace bromo
