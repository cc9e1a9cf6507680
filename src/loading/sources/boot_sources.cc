#include "loading/sources/boot_sources.h"

#include <deque>
#include <map>
#include <utility>

#include "base/options.h"
#include "classfile/descriptor.h"
#include "loading/building/definition.h"
#include "loading/loader.h"
#include "loading/sources/path_entry.h"
#include "loading/sources/runtime_image.h"

namespace bromo {
namespace {

using SearchPath = std::deque<PathEntry>;

// An agent may add to this one while other threads search it, so each addition is a path of its
// own.
struct AppendedPath {
  SearchPath entries;
  std::atomic<AppendedPath*> next = nullptr;
};
AppendedPath appended_path;
std::map<std::string, SearchPath> patches_by_module;

void add_entries(SearchPath& search_path, const std::vector<std::string>& paths) {
  for (const std::string& path : paths) search_path.emplace_back(path);
}

Class* note_location(Class* cls, const std::string& location) {
  if (cls != nullptr) cls->package->boot_location.store(&location, std::memory_order_release);
  return cls;
}

Result<Class*> load_from_path(Thread& thread, SearchPath& search_path, std::string_view name) {
  for (PathEntry& entry : search_path) {
    ClassBytes bytes = [&] {
      SafeScope safe(thread);
      return entry.read(file_name_of(name));
    }();
    if (bytes.empty()) continue;
    Definition definition{
        .loader = boot_loader(), .name = name, .source = entry.path(), .is_found_by_vm = true};
    return note_location(BROMO_TRY(define(thread, definition, bytes.span())), entry.path());
  }
  return nullptr;
}

Result<Class*> load_from_module(Thread& thread, const Module& module, std::string_view name) {
  if (is_patched(module)) {
    Class* cls = BROMO_TRY(load_from_path(thread, patches_by_module.at(module.name), name));
    if (cls != nullptr) return cls;
  }
  return note_location(BROMO_TRY(load_from_image(thread, module, name, nullptr)), module.location);
}

}  // namespace

void open_boot_sources() {
  add_entries(appended_path.entries, options().boot_class_path_append);
  for (const ModulePatch& patch : options().module_patches) {
    add_entries(patches_by_module[patch.module], patch.paths);
  }
}

void append_to_boot_class_path(const std::string& jar) {
  auto* added = new AppendedPath;
  added->entries.emplace_back(jar);
  AppendedPath* last = &appended_path;
  AppendedPath* next = nullptr;
  while (!last->next.compare_exchange_strong(next, added)) last = std::exchange(next, nullptr);
}

bool is_patched(const Module& module) { return patches_by_module.contains(module.name); }

Result<Class*> load_from_boot_sources(Thread& thread, std::string_view name) {
  if (!is_java_base_defined()) return load_from_module(thread, java_base(), name);
  const Package* package = find_package(boot_loader(), package_of(name));
  if (package != nullptr && package->module->is_named()) {
    return load_from_module(thread, *package->module, name);
  }
  for (AppendedPath* path = &appended_path; path != nullptr; path = path->next) {
    if (Class* cls = BROMO_TRY(load_from_path(thread, path->entries, name))) return cls;
  }
  return nullptr;
}

// A cache serves one JDK, in which a name is enough to tell one class file from all others.
Result<Class*> load_from_image(Thread& thread, const Module& module, std::string_view name,
                               Handle<> protection_domain) {
  // The library's own reader shares the VM's mapping of the image, and is slow to make another.
  if (name == "jdk/internal/jimage/NativeImageBuffer") open_image();
  Definition definition{.loader = *module.loader,
                        .name = name,
                        .protection_domain = protection_domain,
                        .source = module.location,
                        .is_jdk_code = true,
                        .is_found_by_vm = true};
  return define(thread, definition, combine(digest_of(module.name), digest_of(name)),
                [&] { return read_from_image(module.name, file_name_of(name)); });
}

}  // namespace bromo
