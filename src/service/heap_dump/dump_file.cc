// Each block is a gzip member of its own, and the first one's comment gives their greatest size.
// That lets analysers seek in the file without unpacking it.
#include "service/heap_dump/dump_file.h"

#include <dlfcn.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>

#include "base/options.h"

namespace bromo {
namespace {

constexpr size_t kBlockSize = 1 * kMB;
constexpr size_t kHeaderRoom = 1 * kKB;

// From the JDK's libzip.
struct Gzip {
  Gzip() {
    void* library = dlopen((options().java_home + "/lib/libzip.so").c_str(), RTLD_LAZY);
    if (library == nullptr) return;
    measure = reinterpret_cast<decltype(measure)>(dlsym(library, "ZIP_GZip_InitParams"));
    compress = reinterpret_cast<decltype(compress)>(dlsym(library, "ZIP_GZip_Fully"));
  }

  // Returns an error, or null.
  const char* (*measure)(size_t in_size, size_t* out_size, size_t* scratch_size,
                         int level) = nullptr;
  // Returns zero after an error.
  size_t (*compress)(const char* in, size_t in_size, char* out, size_t out_size, char* scratch,
                     size_t scratch_size, int level, const char* comment,
                     const char** error) = nullptr;
};

}  // namespace

void DumpFile::write(std::string_view data) {
  if (gzip_level_ == 0) return write_plain(data);
  for (size_t start = 0; start < data.size() && error_ == 0; start += kBlockSize) {
    write_compressed(data.substr(start, kBlockSize));
  }
}

void DumpFile::write_compressed(std::string_view block) {
  static const Gzip kGzip;
  size_t out_size = 0, scratch_size = 0;
  if (kGzip.measure == nullptr || kGzip.compress == nullptr ||
      kGzip.measure(kBlockSize, &out_size, &scratch_size, gzip_level_) != nullptr) {
    error_ = ENOTSUP;
    return;
  }
  compressed_.resize(out_size + kHeaderRoom);
  scratch_.resize(scratch_size);
  const std::string comment = fmt::format("HPROF BLOCKSIZE={}", kBlockSize);
  const char* problem = nullptr;
  const size_t size = kGzip.compress(block.data(), block.size(), compressed_.data(),
                                     compressed_.size(), scratch_.data(), scratch_.size(),
                                     gzip_level_, size_ == 0 ? comment.c_str() : nullptr, &problem);
  if (size == 0) error_ = EIO;
  write_plain({compressed_.data(), size});
}

void DumpFile::write_plain(std::string_view data) {
  while (!data.empty() && error_ == 0) {
    const ssize_t written = ::write(descriptor_, data.data(), data.size());
    if (written >= 0) {
      data.remove_prefix(written);
      size_ += written;
    } else if (errno != EINTR) {
      error_ = errno;
    }
  }
}

}  // namespace bromo
