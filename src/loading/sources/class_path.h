// Searches a jdk.internal.loader.URLClassPath as its own `getResource` would, without running it.
#pragma once

#include <optional>
#include <string>

#include "loading/sources/open_jar.h"
#include "model/class.h"
#include "threads/thread.h"

namespace bromo {

// Where a file is: in a jar, or else at `path`.
struct Place {
  Handle<> url;  // That of the jar or folder, as a CodeSource has it.
  std::optional<JarEntry> entry;
  std::string path;
};

// Opens nothing: an entry of the path that is not open yet is left to the library.
Search search_class_path(Thread& thread, Loader& loader, Handle<> class_path,
                         const std::string& file_name, Place& place);

void forget_dead_class_paths();

}  // namespace bromo
