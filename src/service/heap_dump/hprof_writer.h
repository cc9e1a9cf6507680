// The framing of an HPROF file: big-endian values in records, each of which starts with its length.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/bits.h"

namespace bromo {

enum class HprofRecord : uint8_t {
  kText = 0x01,
  kLoadClass = 0x02,
  kFrame = 0x04,
  kTrace = 0x05,
  kHeapSegment = 0x1c,
  kHeapEnd = 0x2c,
};

// What a heap segment holds.
enum class HprofEntry : uint8_t {
  kGlobalRoot = 0x01,
  kNativeRoot = 0x02,
  kFrameRoot = 0x03,
  kClassRoot = 0x05,
  kThreadRoot = 0x08,
  kClass = 0x20,
  kInstance = 0x21,
  kReferenceArray = 0x22,
  kPrimitiveArray = 0x23,
};

class HprofWriter {
 public:
  static constexpr int kIdSize = 8;
  // A record's length has 32 bits, so an entry must be smaller than this.
  static constexpr uint64_t kMaxEntrySize = UINT32_MAX - 2 * kMB;

  explicit HprofWriter(int descriptor);

  // Each of these ends what came before.
  void start(HprofRecord record);
  void start(HprofEntry entry);
  // Returns the `errno` of the first write that failed, or 0.
  int finish();

  void number(uint64_t value, int size);
  void u1(uint64_t value) { number(value, 1); }
  void u2(uint64_t value) { number(value, 2); }
  void u4(uint64_t value) { number(value, 4); }
  void id(const void* address) { number(address_of(address), kIdSize); }
  void bytes(std::string_view data);

  uint64_t size() const { return flushed_ + buffer_.size(); }

 private:
  void end_record();
  void flush();
  void write_at(uint64_t position, std::string_view data);

  int descriptor_;
  int error_ = 0;
  std::string buffer_;
  uint64_t flushed_ = 0;
  HprofRecord record_ = HprofRecord::kText;
  uint64_t body_start_ = 0;  // Of the open record. Zero if there is none.
};

}  // namespace bromo
