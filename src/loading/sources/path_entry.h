// A folder or a jar on one of the boot loader's search paths.
#pragma once

#include <mutex>
#include <string>
#include <utility>

#include "loading/sources/class_bytes.h"

namespace bromo {

// It is opened on first use. One that is missing or damaged holds no classes. Thread-safe.
class PathEntry {
 public:
  explicit PathEntry(std::string path) : path_(std::move(path)) {}

  const std::string& path() const { return path_; }
  ClassBytes read(const std::string& file_name);

 private:
  void open();

  std::string path_;
  std::once_flag opened_;
  bool is_folder_ = false;
  void* jar_ = nullptr;
};

}  // namespace bromo
