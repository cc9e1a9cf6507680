#include "loading/modules.h"

#include <algorithm>
#include <mutex>

#include "classfile/descriptor.h"
#include "loading/building/mirrors.h"
#include "loading/loader.h"
#include "loading/loaders/loader_state.h"
#include "objects/exceptions.h"
#include "objects/jdk_members.h"
#include "objects/strings.h"

namespace bromo {
namespace {

constinit JavaField<> name_field{"java/lang/Module", "name"};
constinit JavaField<> loader_field{"java/lang/Module", "loader"};
constinit JavaField<Module*> vm_module_field{"java/lang/Module", "vm_module"};

// Guards each loader's modules and packages, and their reads and exports.
std::mutex mutex;
std::atomic<bool> has_java_base = false;

Package* find_package_locked(const Loader& loader, std::string_view name) {
  auto found = loader.packages.find(name);
  return found != loader.packages.end() ? found->second.get() : nullptr;
}

Package& add_package(Module& module, std::string name) {
  auto package = std::make_unique<Package>();
  package->name = std::move(name);
  package->module = &module;
  std::string_view key = package->name;
  return *module.loader->packages.emplace(key, std::move(package)).first->second;
}

bool contains(const std::vector<const Module*>& modules, const Module& module) {
  return std::ranges::find(modules, &module) != modules.end();
}

// Why the loader cannot have this module, or nothing.
std::string find_conflict(const Loader& loader, std::string_view name,
                          const std::vector<std::string>& packages) {
  auto has_name = [&](const std::unique_ptr<Module>& module) { return module->name == name; };
  if (std::ranges::any_of(loader.named_modules, has_name)) {
    return fmt::format("Module {} is already defined", name);
  }
  for (const std::string& package_name : packages) {
    const Package* package = find_package_locked(loader, package_name);
    if (package == nullptr) continue;
    const Module& owner = *package->module;
    return fmt::format(
        "Package {} for module {} is already in {} defined to the class loader", package_name, name,
        owner.is_named() ? "another module, " + owner.name + "," : "the unnamed module");
  }
  return {};
}

Result<void> check_package_names(Thread& thread, const Loader& loader, std::string_view module,
                                 const std::vector<std::string>& packages) {
  for (const std::string& package : packages) {
    if (package.empty() || package.find_first_of(";[") != std::string::npos) {
      return raise(thread, Throwable::kIllegalArgument, "Invalid package name: {} for module: {}",
                   package, module);
    }
    if (!loader.is_boot_or_platform() && (package == "java" || package.starts_with("java/"))) {
      return raise(thread, Throwable::kIllegalArgument,
                   "Class loader (instance of): {} tried to define prohibited package name: {}",
                   (*loader.object)->cls()->external_name(), to_dotted(package));
    }
  }
  return {};
}

void describe(Module& module, Object* object, ModuleDescription& description) {
  module.version = std::move(description.version);
  if (module.location.empty()) module.location = std::move(description.location);
  module.is_open = description.is_open;
  module.object = module.loader->storage.roots().add(object);
  vm_module_field.set(object, &module);
  for (std::string& package : description.packages) {
    if (find_package_locked(*module.loader, package) == nullptr) {
      add_package(module, std::move(package));
    }
  }
}

// Its classes have been loading since the VM started.
Result<void> define_java_base(Thread& thread, const Loader& loader, Handle<> object,
                              ModuleDescription& description) {
  if (!loader.is_boot()) {
    return raise(thread, Throwable::kIllegalArgument, "Class loader must be the boot class loader");
  }
  if (has_java_base) {
    return raise(thread, Throwable::kInternalError, "Module java.base is already defined");
  }
  {
    std::scoped_lock lock(mutex);
    describe(java_base(), object.get(), description);
    has_java_base = true;
  }
  fill_in_module(thread, java_base());
  return {};
}

}  // namespace

Module& java_base() {
  static Module module{.name = "java.base", .location = "jrt:/java.base", .loader = &boot_loader()};
  return module;
}

bool is_java_base_defined() { return has_java_base; }

Module* module_of(Thread& thread, Handle<> module_object) {
  if (name_field.get(module_object) != nullptr) return vm_module_field.get(module_object);
  HandleScope scope(thread);
  return &loader_of(thread, thread.handle(loader_field.get(module_object))).unnamed_module;
}

Package* find_package(const Loader& loader, std::string_view name) {
  std::scoped_lock lock(mutex);
  return find_package_locked(loader, name);
}

Package& package_for_class(Loader& loader, std::string_view class_name) {
  std::string_view name = package_of(class_name);
  std::scoped_lock lock(mutex);
  if (Package* package = find_package_locked(loader, name)) return *package;
  return add_package(loader.is_boot() && !has_java_base ? java_base() : loader.unnamed_module,
                     std::string(name));
}

std::vector<const Package*> packages_of(const Loader& loader) {
  std::scoped_lock lock(mutex);
  std::vector<const Package*> packages;
  for (const auto& [name, package] : loader.packages) packages.push_back(package.get());
  return packages;
}

bool reads(const Module& reader, const Module& other) {
  if (&reader == &other || !reader.is_named() || &other == &java_base()) return true;
  std::scoped_lock lock(mutex);
  return (!other.is_named() && reader.reads_all_unnamed) || contains(reader.reads, other);
}

bool is_exported(const Package& package, const Module& to) {
  const Module& owner = *package.module;
  if (&owner == &to || !owner.is_named() || owner.is_open) return true;
  std::scoped_lock lock(mutex);
  return package.is_exported_to_all || (!to.is_named() && package.is_exported_to_unnamed) ||
         contains(package.exported_to, to);
}

Result<void> define_module(Thread& thread, Handle<> module_object, ModuleDescription description) {
  Object* name_string = name_field.get(module_object);
  if (name_string == nullptr) {
    return raise(thread, Throwable::kIllegalArgument, "Module name cannot be null");
  }
  std::string name = string_text(name_string);
  Loader& loader = loader_of(thread, thread.handle(loader_field.get(module_object)));
  if (loader.kind == LoaderKind::kReflection) {
    return raise(thread, Throwable::kIllegalArgument,
                 "Class loader is an invalid delegating class loader");
  }
  BROMO_TRY(check_package_names(thread, loader, name, description.packages));
  if (name == "java.base") return define_java_base(thread, loader, module_object, description);

  std::unique_lock lock(mutex);
  std::string conflict = find_conflict(loader, name, description.packages);
  if (!conflict.empty()) {
    lock.unlock();
    return raise_message(thread, Throwable::kIllegalState, conflict);
  }
  Module& module = *loader.named_modules.emplace_back(std::make_unique<Module>());
  module.name = std::move(name);
  module.loader = &loader;
  describe(module, module_object.get(), description);
  return {};
}

void set_boot_unnamed_module(Handle<> module_object) {
  boot_loader().unnamed_module.object = boot_loader().storage.roots().add(module_object.get());
}

void add_read(Module& reader, const Module* other) {
  std::scoped_lock lock(mutex);
  if (other == nullptr) {
    reader.reads_all_unnamed = true;
  } else if (reader.is_named() && !contains(reader.reads, *other)) {
    reader.reads.push_back(other);
  }
}

void add_export(Package& package, const Module* to) {
  std::scoped_lock lock(mutex);
  if (to == nullptr) {
    package.is_exported_to_unnamed = true;
  } else if (!contains(package.exported_to, *to)) {
    package.exported_to.push_back(to);
  }
}

void add_export_to_all(Package& package) {
  std::scoped_lock lock(mutex);
  package.is_exported_to_all = true;
}

void forget_dead_modules(Loader& loader) {
  auto is_dead = [](const Module* module) { return !module->loader->storage.is_live(); };
  if (loader.is_boot()) std::erase_if(java_base().reads, is_dead);
  for (auto& module : loader.named_modules) std::erase_if(module->reads, is_dead);
  for (auto& [name, package] : loader.packages) std::erase_if(package->exported_to, is_dead);
}

}  // namespace bromo
