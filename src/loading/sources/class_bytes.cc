#include "loading/sources/class_bytes.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace bromo {

ClassBytes ClassBytes::read_file(const std::string& path) {
  int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) return {};
  ClassBytes bytes;
  struct stat status{};
  if (fstat(file, &status) == 0 && S_ISREG(status.st_mode) && status.st_size < INT32_MAX) {
    bytes = ClassBytes(status.st_size);
    if (read(file, bytes.data(), status.st_size) != status.st_size) bytes = {};
  }
  close(file);
  return bytes;
}

}  // namespace bromo
