// The framing of an HPROF file: big-endian values in records, each of which starts with its length.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/bits.h"
#include "service/heap_dump/dump_file.h"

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

  explicit HprofWriter(DumpFile& file);

  // Each of these ends what came before.
  void start(HprofRecord record);
  void start(HprofEntry entry);
  // Says that exactly `size` more bytes belong to the entry, so that it need not be held in memory.
  void announce_rest(uint64_t size);
  void finish();

  void number(uint64_t value, int size);
  void u1(uint64_t value) { number(value, 1); }
  void u2(uint64_t value) { number(value, 2); }
  void u4(uint64_t value) { number(value, 4); }
  void id(const void* address) { number(address_of(address), kIdSize); }
  void bytes(std::string_view data);

 private:
  void close_record(uint64_t unwritten = 0);
  void flush();

  DumpFile& file_;
  std::string buffer_;  // It is not flushed while a record's length is still to be filled in.
  HprofRecord record_ = HprofRecord::kText;
  size_t body_start_ = 0;  // Of that record, in the buffer. Zero if there is none.
};

}  // namespace bromo
