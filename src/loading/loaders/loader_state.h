// What the VM keeps for each class loader.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "loading/loaders/class_table.h"
#include "loading/modules.h"
#include "model/class_storage.h"

namespace bromo {

enum class LoaderKind : uint8_t {
  kBoot,
  kPlatform,
  kApplication,
  kReflection,  // Defines one generated accessor, and leaves every other name to its parent.
  kCustom,
};

// It is deleted with its storage.
class Loader {
 public:
  explicit Loader(LoaderKind loader_kind);

  bool is_boot() const { return kind == LoaderKind::kBoot; }
  // The loaders of the JDK's privileged code.
  bool is_boot_or_platform() const { return kind <= LoaderKind::kPlatform; }
  bool is_builtin() const { return kind <= LoaderKind::kApplication; }

  const LoaderKind kind;
  bool is_parallel_capable = true;
  std::string description = "'bootstrap'";
  ClassStorage storage;
  Object** object = nullptr;  // A root of `storage`. Null for the boot loader.
  ClassTable classes;         // Written through namespaces.h.

  // Written, and read, through modules.h.
  Module unnamed_module;
  std::vector<std::unique_ptr<Module>> named_modules;
  std::unordered_map<std::string_view, std::unique_ptr<Package>> packages;
};

bool has_security_manager();

// ClassLoader.getParent. That of the boot loader is itself.
Loader& parent_of(Thread& thread, const Loader& loader);

}  // namespace bromo
