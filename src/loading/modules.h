// Run-time modules and packages (JVMS 5.3.6). Package names are in internal form. Everything here
// is thread-safe, and lasts as long as its loader.
#pragma once

#include <atomic>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/class.h"
#include "threads/thread.h"

namespace bromo {

struct Module {
  bool is_named() const { return !name.empty(); }

  std::string name, version, location;  // Each may be empty.
  Loader* loader = nullptr;
  Object** object = nullptr;  // A root of the loader's storage. Null until Java code has made it.
  bool is_open = false;
  bool reads_all_unnamed = false;
  std::atomic<bool> is_transformed = false;  // An agent has changed one of its classes.
  std::vector<const Module*> reads;
};

// A run-time package: a name and a defining loader.
struct Package {
  std::string name;
  Module* module = nullptr;
  bool is_exported_to_all = false;
  bool is_exported_to_unnamed = false;
  std::vector<const Module*> exported_to;
  // Where the boot loader found a class of this package. Null if it has found none.
  std::atomic<const std::string*> boot_location = nullptr;
  // The last class that any other loader has found here on its path. See loaders/shortcut.h.
  std::atomic<const Class*> precedent = nullptr;
};

// An array class is in its element's module, and a primitive type in java.base.
inline Module& module_of(const Class& cls) { return *cls.package->module; }
// The module behind a java.lang.Module. Null for a named one that was never defined.
Module* module_of(Thread& thread, Handle<> module_object);
Module& java_base();
// Until then, every class is in java.base.
bool is_java_base_defined();

// Null if the loader has no such package in a module, and has defined no class in it.
Package* find_package(const Loader& loader, std::string_view name);
// Puts a new package into the loader's unnamed module.
Package& package_for_class(Loader& loader, std::string_view class_name);
std::vector<const Package*> packages_of(const Loader& loader);

bool reads(const Module& reader, const Module& other);
bool is_exported(const Package& package, const Module& to);

struct ModuleDescription {
  std::string version, location;
  bool is_open;
  std::vector<std::string> packages;
};
Result<void> define_module(Thread& thread, Handle<> module_object, ModuleDescription description);
void set_boot_unnamed_module(Handle<> module_object);

// A null `other` or `to` stands for all unnamed modules.
void add_read(Module& reader, const Module* other);
void add_export(Package& package, const Module* to);
void add_export_to_all(Package& package);

// Drops the loader's reads of, and exports to, modules that are about to be unloaded.
void forget_dead_modules(Loader& loader);

}  // namespace bromo
