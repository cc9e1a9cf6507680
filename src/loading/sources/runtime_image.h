// The JDK's own classes, in lib/modules, read through its libjimage.
#pragma once

#include <string>

#include "loading/sources/class_bytes.h"

namespace bromo {

// Empty if there is no such file. The image is opened on first use, which a run that finds all of
// its classes in the cache never comes to. Thread-safe.
ClassBytes read_from_image(const std::string& module, const std::string& file_name);

// Unless it is open already.
void open_image();

}  // namespace bromo
