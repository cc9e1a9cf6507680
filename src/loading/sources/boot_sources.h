// Where the boot loader finds class files. A class of one of its modules comes from that module's
// --patch-module entries or else the runtime image; any other from -Xbootclasspath/a.
#pragma once

#include <string>
#include <string_view>

#include "loading/sources/class_bytes.h"
#include "threads/thread.h"

namespace bromo {

struct BootClassFile {
  ClassBytes bytes;
  const std::string* location = nullptr;  // "jrt:/<module>" or a path. It lasts for ever.
  bool is_from_image = false;
};

BootClassFile find_boot_class_file(Thread& thread, std::string_view class_name);

}  // namespace bromo
