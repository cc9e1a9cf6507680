#include "base/logging/log_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>

#include "base/calendar.h"

namespace bromo {
namespace {

std::string expand_file_name(std::string_view pattern) {
  std::string name(pattern);
  if (const size_t at = name.find("%p"); at != std::string::npos) {
    name.replace(at, 2, std::to_string(getpid()));
  }
  if (const size_t at = name.find("%t"); at != std::string::npos) {
    name.replace(at, 2, format_time("%Y-%m-%d_%H-%M-%S"));
  }
  return name;
}

}  // namespace

std::string LogFile::open(std::string_view name, LogRotation rotation) {
  if (name == "stdout" || name == "stderr") {
    descriptor_ = name == "stdout" ? STDOUT_FILENO : STDERR_FILENO;
    return {};
  }
  path_ = expand_file_name(name);
  // Devices, pipes and links such as /dev/stdout are not ours to rename.
  struct stat status = {};
  if (lstat(path_.c_str(), &status) != 0 || S_ISREG(status.st_mode)) rotation_ = rotation;
  next_archive_ = oldest_archive();
  start_file();
  if (descriptor_ >= 0) return {};
  return fmt::format("Error opening log file '{}': {}", path_, std::strerror(errno));
}

void LogFile::write(std::string_view text) {
  write_fully(descriptor_, text);
  size_ += text.size();
  if (rotation_.file_count == 0 || rotation_.file_size == 0 || size_ < rotation_.file_size) return;
  close(descriptor_);
  start_file();
}

std::string LogFile::archive_name(uint64_t index) const {
  return fmt::format("{}.{:0{}}", path_, index, std::to_string(rotation_.file_count - 1).size());
}

// An unused number counts as the oldest.
uint64_t LogFile::oldest_archive() const {
  uint64_t oldest = 0;
  time_t oldest_time = INT64_MAX;
  for (uint64_t index = 0; index < rotation_.file_count; ++index) {
    struct stat status = {};
    if (stat(archive_name(index).c_str(), &status) != 0) return index;
    if (status.st_mtime < oldest_time) {
      oldest = index;
      oldest_time = status.st_mtime;
    }
  }
  return oldest;
}

void LogFile::start_file() {
  if (rotation_.file_count > 0 && rename(path_.c_str(), archive_name(next_archive_).c_str()) == 0) {
    next_archive_ = (next_archive_ + 1) % rotation_.file_count;
  }
  descriptor_ = ::open(path_.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC, 0666);
  size_ = 0;
}

void write_fully(int descriptor, std::string_view text) {
  while (!text.empty()) {
    const ssize_t written = write(descriptor, text.data(), text.size());
    if (written < 0 && errno != EINTR) return;
    if (written > 0) text.remove_prefix(written);
  }
}

}  // namespace bromo
