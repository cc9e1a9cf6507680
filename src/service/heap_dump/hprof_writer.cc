#include "service/heap_dump/hprof_writer.h"

#include <unistd.h>

#include <cerrno>

#include "base/os.h"
#include "base/uptime.h"

namespace bromo {
namespace {

constexpr size_t kBufferSize = 1 * kMB;
constexpr size_t kSegmentSize = 1 * kMB;
constexpr int kLengthSize = 4;

// The last `size` bytes of a value whose bytes have been swapped.
std::string_view low_bytes(const uint64_t& swapped, int size) {
  return {reinterpret_cast<const char*>(&swapped + 1) - size, static_cast<size_t>(size)};
}

}  // namespace

HprofWriter::HprofWriter(int descriptor) : descriptor_(descriptor) {
  bytes("JAVA PROFILE 1.0.2");
  u1(0);
  u4(kIdSize);
  number(os::wall_clock_nanos() / kNanosPerMilli, sizeof(int64_t));
}

void HprofWriter::start(HprofRecord record) {
  end_record();
  u1(to_number(record));
  u4(0);  // Microseconds since the file's time.
  u4(0);  // The length, once it is known.
  record_ = record;
  body_start_ = size();
}

void HprofWriter::start(HprofEntry entry) {
  if (record_ != HprofRecord::kHeapSegment || size() - body_start_ > kSegmentSize) {
    start(HprofRecord::kHeapSegment);
  }
  u1(to_number(entry));
}

int HprofWriter::finish() {
  start(HprofRecord::kHeapEnd);
  flush();
  return error_;
}

void HprofWriter::number(uint64_t value, int size) {
  const uint64_t swapped = __builtin_bswap64(value);
  bytes(low_bytes(swapped, size));
}

void HprofWriter::bytes(std::string_view data) {
  if (buffer_.size() + data.size() > kBufferSize) flush();
  if (data.size() <= kBufferSize) {
    buffer_ += data;
  } else {
    write_at(flushed_, data);
    flushed_ += data.size();
  }
}

void HprofWriter::end_record() {
  if (body_start_ == 0) return;
  const uint64_t swapped = __builtin_bswap64(size() - body_start_);
  const uint64_t position = body_start_ - kLengthSize;
  if (position >= flushed_) {
    buffer_.replace(position - flushed_, kLengthSize, low_bytes(swapped, kLengthSize));
  } else {
    write_at(position, low_bytes(swapped, kLengthSize));
  }
}

void HprofWriter::flush() {
  write_at(flushed_, buffer_);
  flushed_ += buffer_.size();
  buffer_.clear();
}

void HprofWriter::write_at(uint64_t position, std::string_view data) {
  while (!data.empty() && error_ == 0) {
    const ssize_t written =
        pwrite(descriptor_, data.data(), data.size(), static_cast<off_t>(position));
    if (written >= 0) {
      data.remove_prefix(written);
      position += written;
    } else if (errno != EINTR) {
      error_ = errno;
    }
  }
}

}  // namespace bromo
