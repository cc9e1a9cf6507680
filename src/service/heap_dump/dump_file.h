// Where a heap dump's bytes go: to a file, as they are or through gzip.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace bromo {

class DumpFile {
 public:
  // A level of zero compresses nothing.
  DumpFile(int descriptor, int gzip_level) : descriptor_(descriptor), gzip_level_(gzip_level) {}

  void write(std::string_view data);

  uint64_t size() const { return size_; }
  // The `errno` of the first write that failed, or 0.
  int error() const { return error_; }

 private:
  void write_compressed(std::string_view block);
  void write_plain(std::string_view data);

  const int descriptor_, gzip_level_;
  int error_ = 0;
  uint64_t size_ = 0;
  std::string compressed_, scratch_;
};

}  // namespace bromo
