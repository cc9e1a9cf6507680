// The JDK's own classes, in lib/modules, read through its libjimage.
#pragma once

#include <cstdint>
#include <string>

#include "loading/sources/class_bytes.h"

namespace bromo {

class RuntimeImage {
 public:
  // Returns an error for the user, or nothing.
  std::string open(const std::string& java_home);
  // Thread-safe.
  ClassBytes read(const std::string& module, const std::string& file_name) const;

 private:
  void* image_ = nullptr;
  int64_t (*find_resource_)(void* image, const char* module, const char* version, const char* name,
                            int64_t* size) = nullptr;
  int64_t (*get_resource_)(void* image, int64_t location, uint8_t* buffer, int64_t size) = nullptr;
};

}  // namespace bromo
