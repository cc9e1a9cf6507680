#include "service/heap_dump/hprof_writer.h"

#include <utility>

#include "base/os.h"
#include "base/uptime.h"

namespace bromo {
namespace {

constexpr size_t kSegmentSize = 512 * kKB;
constexpr int kLengthSize = 4;

// The last `size` bytes of a value whose bytes have been swapped.
std::string_view low_bytes(const uint64_t& swapped, int size) {
  return {reinterpret_cast<const char*>(&swapped + 1) - size, static_cast<size_t>(size)};
}

}  // namespace

HprofWriter::HprofWriter(DumpFile& file) : file_(file) {
  bytes("JAVA PROFILE 1.0.2");
  u1(0);
  u4(kIdSize);
  number(os::wall_clock_nanos() / kNanosPerMilli, sizeof(int64_t));
}

void HprofWriter::start(HprofRecord record) {
  close_record();
  u1(to_number(record));
  u4(0);  // Microseconds since the file's time.
  u4(0);  // The length, once it is known.
  record_ = record;
  body_start_ = buffer_.size();
}

void HprofWriter::start(HprofEntry entry) {
  const bool is_in_segment = record_ == HprofRecord::kHeapSegment && body_start_ != 0;
  if (!is_in_segment || buffer_.size() - body_start_ > kSegmentSize)
    start(HprofRecord::kHeapSegment);
  u1(to_number(entry));
}

void HprofWriter::announce_rest(uint64_t size) {
  if (size > kSegmentSize) close_record(size);
}

void HprofWriter::finish() {
  start(HprofRecord::kHeapEnd);
  flush();
}

void HprofWriter::number(uint64_t value, int size) {
  const uint64_t swapped = __builtin_bswap64(value);
  bytes(low_bytes(swapped, size));
}

void HprofWriter::bytes(std::string_view data) {
  if (body_start_ == 0 && buffer_.size() + data.size() > kSegmentSize) {
    flush();
    if (data.size() > kSegmentSize) return file_.write(data);
  }
  buffer_ += data;
}

void HprofWriter::close_record(uint64_t unwritten) {
  const size_t start = std::exchange(body_start_, 0);
  if (start == 0) return;
  const uint64_t swapped = __builtin_bswap64(buffer_.size() - start + unwritten);
  buffer_.replace(start - kLengthSize, kLengthSize, low_bytes(swapped, kLengthSize));
}

void HprofWriter::flush() {
  file_.write(buffer_);
  buffer_.clear();
}

}  // namespace bromo
