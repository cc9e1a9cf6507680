#include "loading/sources/stored_entry.h"

#include <dlfcn.h>
#include <unistd.h>

#include <algorithm>

namespace bromo {
namespace {

// PKWARE's APPNOTE, section 4.3.7.
struct [[gnu::packed]] LocalHeader {
  static constexpr uint32_t kSignature = 0x04034b50;

  uint32_t signature;
  uint8_t unused[22];
  uint16_t name_length, extra_length;
};

// libdeflate, which inflates class files several times faster than zlib.
class Inflater {
 public:
  Inflater() {
    void* library = dlopen("libdeflate.so.0", RTLD_LAZY);
    if (library == nullptr) return;
    create_ = reinterpret_cast<decltype(create_)>(dlsym(library, "libdeflate_alloc_decompressor"));
    free_ = reinterpret_cast<decltype(free_)>(dlsym(library, "libdeflate_free_decompressor"));
    run_ = reinterpret_cast<decltype(run_)>(dlsym(library, "libdeflate_deflate_decompress"));
  }

  // False unless the input makes exactly `size` bytes.
  bool inflate(std::span<const uint8_t> input, uint8_t* output, size_t size) const {
    void* state = create_ != nullptr ? create_() : nullptr;
    if (state == nullptr) return false;
    int error = run_(state, input.data(), input.size(), output, size, nullptr);
    free_(state);
    return error == 0;
  }

 private:
  void* (*create_)() = nullptr;
  void (*free_)(void* state) = nullptr;
  int (*run_)(void* state, const void* input, size_t input_size, void* output, size_t output_size,
              size_t* actual_size) = nullptr;
};

}  // namespace

std::optional<StoredEntry> StoredEntry::read(Thread& thread, const JarEntry& entry) {
  // An entry whose name and extra field do not fit is left to the library.
  constexpr size_t kRoomForHeader = 512;
  SafeScope safe(thread);
  StoredEntry result;
  result.entry_ = entry;
  result.buffer_ = ClassBytes(kRoomForHeader + entry.stored_size);
  ssize_t count = pread(entry.file_descriptor, result.buffer_.data(), result.buffer_.span().size(),
                        static_cast<off_t>(entry.header_offset));
  if (count < static_cast<ssize_t>(sizeof(LocalHeader))) return std::nullopt;
  const auto& header = *reinterpret_cast<const LocalHeader*>(result.buffer_.data());
  size_t start = sizeof(header) + header.name_length + header.extra_length;
  if (header.signature != LocalHeader::kSignature ||
      start + entry.stored_size > static_cast<size_t>(count)) {
    return std::nullopt;
  }
  result.stored_ = result.buffer_.span().subspan(start, entry.stored_size);
  return result;
}

ClassBytes StoredEntry::contents() const {
  ClassBytes bytes(entry_.size);
  if (!entry_.is_deflated) {
    std::ranges::copy(stored_, bytes.data());
    return bytes;
  }
  static const Inflater kInflater;
  return kInflater.inflate(stored_, bytes.data(), entry_.size) ? std::move(bytes) : ClassBytes();
}

}  // namespace bromo
