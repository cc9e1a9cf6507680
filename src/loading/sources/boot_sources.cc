#include "loading/sources/boot_sources.h"

#include <deque>
#include <map>
#include <mutex>

#include "base/options.h"
#include "classfile/descriptor.h"
#include "loading/loader.h"
#include "loading/modules.h"
#include "loading/sources/path_entry.h"
#include "loading/sources/runtime_image.h"

namespace bromo {
namespace {

using SearchPath = std::deque<PathEntry>;

// These do not change once they are open.
RuntimeImage image;
SearchPath appended_path;
std::map<std::string, SearchPath> patches_by_module;

void add_entries(SearchPath& search_path, const std::vector<std::string>& paths) {
  for (const std::string& path : paths) search_path.emplace_back(path);
}

BootClassFile search(Thread& thread, SearchPath& search_path, const std::string& file_name) {
  if (search_path.empty()) return {};
  SafeScope safe(thread);
  for (PathEntry& entry : search_path) {
    ClassBytes bytes = entry.read(file_name);
    if (!bytes.empty()) return {std::move(bytes), &entry.path()};
  }
  return {};
}

const std::string& image_location(const Module& module) {
  static std::mutex mutex;
  static std::map<const Module*, std::string> locations;
  std::scoped_lock lock(mutex);
  std::string& location = locations[&module];
  if (location.empty()) location = "jrt:/" + module.name;
  return location;
}

BootClassFile search_module(Thread& thread, const Module& module, const std::string& file_name) {
  auto patch = patches_by_module.find(module.name);
  if (patch != patches_by_module.end()) {
    BootClassFile patched = search(thread, patch->second, file_name);
    if (!patched.bytes.empty()) return patched;
  }
  return {image.read(module.name, file_name), &image_location(module), true};
}

}  // namespace

std::string open_boot_sources() {
  add_entries(appended_path, options().boot_class_path_append);
  for (const ModulePatch& patch : options().module_patches) {
    add_entries(patches_by_module[patch.module], patch.paths);
  }
  return image.open(options().java_home);
}

BootClassFile find_boot_class_file(Thread& thread, std::string_view class_name) {
  std::string file_name = std::string(class_name) + ".class";
  if (!is_java_base_defined()) return search_module(thread, java_base(), file_name);
  const Package* package = find_package(boot_loader(), package_of(class_name));
  if (package != nullptr && package->module->is_named()) {
    return search_module(thread, *package->module, file_name);
  }
  return search(thread, appended_path, file_name);
}

}  // namespace bromo
