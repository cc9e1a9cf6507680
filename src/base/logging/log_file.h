// Where log lines go: a standard stream, or a file that rotates through NAME.0, NAME.1 and so on.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/logging/log_request.h"

namespace bromo {

// Logs stay open until the process ends.
class LogFile {
 public:
  // Returns an error or nothing.
  [[nodiscard]] std::string open(std::string_view name, LogRotation rotation);
  void write(std::string_view text);

 private:
  std::string archive_name(uint64_t index) const;
  uint64_t oldest_archive() const;
  void start_file();

  int descriptor_ = -1;
  std::string path_;
  LogRotation rotation_ = {.file_count = 0};
  uint64_t next_archive_ = 0;
  uint64_t size_ = 0;
};

// Writes all of `text`, unbuffered, so that it keeps its place among the program's own output.
void write_fully(int descriptor, std::string_view text);

}  // namespace bromo
