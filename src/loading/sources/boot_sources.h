// Where the boot loader finds class files. A class of one of its modules comes from that module's
// --patch-module entries or else the runtime image; any other from -Xbootclasspath/a.
#pragma once

#include <string_view>

#include "loading/modules.h"
#include "threads/thread.h"

namespace bromo {

// Each returns null if there is no such class file.
Result<Class*> load_from_boot_sources(Thread& thread, std::string_view name);
// For a module of any of the JDK's loaders. Ignores patches.
Result<Class*> load_from_image(Thread& thread, const Module& module, std::string_view name,
                               Handle<> protection_domain);

void append_to_boot_class_path(const std::string& jar);

bool is_patched(const Module& module);

}  // namespace bromo
