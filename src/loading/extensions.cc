#include "loading/extensions.h"

#include <dirent.h>

#include <algorithm>

#include "base/options.h"
#include "objects/jdk_members.h"
#include "objects/strings.h"

namespace bromo {
namespace {

constinit JavaMethod platform_class_loader{"jdk/internal/loader/ClassLoaders",
                                           "platformClassLoader", "()Ljava/lang/ClassLoader;"};
constinit JavaMethod new_class_path{"jdk/internal/loader/URLClassPath", "<init>",
                                    "(Ljava/lang/String;Z)V"};
constinit JavaMethod set_class_path{"jdk/internal/loader/BuiltinClassLoader", "setClassPath",
                                    "(Ljdk/internal/loader/URLClassPath;)V"};

// In the order of their names, so that it does not depend on the file system.
std::vector<std::string> jars_in(const std::string& folder) {
  std::vector<std::string> jars;
  DIR* listing = opendir(folder.c_str());
  if (listing == nullptr) return jars;
  while (const dirent* entry = readdir(listing)) {
    std::string_view name = entry->d_name;
    bool is_jar = name.ends_with(".jar") || name.ends_with(".zip");
    if (is_jar) jars.push_back(folder + "/" + entry->d_name);
  }
  closedir(listing);
  std::ranges::sort(jars);
  return jars;
}

}  // namespace

Result<void> serve_extension_directories(Thread& thread) {
  std::string class_path;
  for (const std::string& folder : options().extension_directories) {
    for (const std::string& jar : jars_in(folder)) class_path += jar + ":";
  }
  if (class_path.empty()) return {};
  HandleScope scope(thread);
  Handle<> text = BROMO_TRY(new_string(thread, class_path));
  Handle<> search_path = BROMO_TRY(new_class_path.construct(thread, text, /*skip_empty=*/true));
  Handle<> platform = BROMO_TRY(platform_class_loader.call<Handle<>>(thread));
  return set_class_path.call(thread, platform, search_path);
}

}  // namespace bromo
