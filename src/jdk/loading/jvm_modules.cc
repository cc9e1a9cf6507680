// The JVM_* functions for modules and packages. Java code names packages with dots, except where it
// asks about the boot loader's.
#include "classfile/descriptor.h"
#include "jdk/jni/vm_entry.h"
#include "loading/loader.h"
#include "loading/modules.h"
#include "objects/exceptions.h"
#include "objects/java_arrays.h"
#include "objects/jdk_members.h"
#include "objects/strings.h"

namespace bromo {
namespace {

constinit BootClass module_class{"java/lang/Module"};
constinit BootClass string_class{"java/lang/String"};

std::string text_or_empty(jstring string) {
  Handle<> handle = to_handle(string);
  return handle ? string_text(handle.get()) : "";
}

// `role` names the argument in messages.
Result<Module*> checked_module(Thread& thread, jobject reference, std::string_view role) {
  Handle<> object = to_handle(reference);
  if (object.is_null()) return raise(thread, Throwable::kNullPointer, "{} is null", role);
  Module* module = module_class.is(*object->cls()) ? module_of(thread, object) : nullptr;
  if (module == nullptr) return raise(thread, Throwable::kIllegalArgument, "{} is invalid", role);
  return module;
}

Result<std::vector<std::string>> package_names(Thread& thread, Handle<Array> packages) {
  std::vector<std::string> names(packages ? packages->length() : 0);
  for (size_t i = 0; i < names.size(); i++) {
    Object* name = load_element(packages.get(), static_cast<int32_t>(i));
    if (name == nullptr || !string_class.is(*name->cls())) {
      return raise(thread, Throwable::kIllegalArgument, "Bad package name");
    }
    names[i] = to_slashed(string_text(name));
  }
  return names;
}

Result<void> define(Thread& thread, Handle<> module, ModuleDescription description,
                    Handle<Array> packages) {
  if (module.is_null()) return raise(thread, Throwable::kNullPointer, "Null module object");
  if (!module_class.is(*module->cls())) {
    return raise(thread, Throwable::kIllegalArgument,
                 "module is not an instance of type java.lang.Module");
  }
  description.packages = BROMO_TRY(package_names(thread, packages));
  return define_module(thread, module, std::move(description));
}

// Null if the module exports everything anyway.
Result<Package*> package_to_export(Thread& thread, jobject from, jstring package_name) {
  if (to_handle(package_name).is_null()) {
    return raise(thread, Throwable::kNullPointer, "package is null");
  }
  Module& module = *BROMO_TRY(checked_module(thread, from, "from_module"));
  if (!module.is_named() || module.is_open) return nullptr;
  std::string name = to_slashed(text_or_empty(package_name));
  Package* package = find_package(*module.loader, name);
  if (package == nullptr || package->module != &module) {
    return raise(thread, Throwable::kIllegalArgument, "Package {} not found in from_module {}",
                 name, module.name);
  }
  return package;
}

Result<void> export_to_module(Thread& thread, jobject from, jstring package_name, jobject to) {
  Module* target = BROMO_TRY(checked_module(thread, to, "to_module"));
  if (Package* package = BROMO_TRY(package_to_export(thread, from, package_name))) {
    add_export(*package, target);
  }
  return {};
}

Result<void> add_reads(Thread& thread, jobject from, jobject to) {
  Module* reader = BROMO_TRY(checked_module(thread, from, "from_module"));
  add_read(*reader, to_handle(to) ? BROMO_TRY(checked_module(thread, to, "to_module")) : nullptr);
  return {};
}

// The boot loader's packages from which a class has been loaded.
Result<Handle<Array>> system_packages(Thread& thread) {
  std::vector<std::string_view> names;
  for (const Package* package : packages_of(boot_loader())) {
    if (package->boot_location != nullptr && !package->name.empty()) names.push_back(package->name);
  }
  return new_string_array(thread, names);
}

}  // namespace

BROMO_EXPORT void JVM_DefineModule(JNIEnv* env, jobject module, jboolean is_open, jstring version,
                                   jstring location, jobjectArray packages) {
  VmEntry vm(env);
  vm.finish(define(vm.thread, to_handle(module),
                   {text_or_empty(version), text_or_empty(location), is_open != 0},
                   to_handle<Array>(packages)));
}

BROMO_EXPORT void JVM_SetBootLoaderUnnamedModule(JNIEnv* env, jobject module) {
  VmEntry vm(env);
  set_boot_unnamed_module(to_handle(module));
}

BROMO_EXPORT void JVM_AddModuleExports(JNIEnv* env, jobject from, jstring package, jobject to) {
  VmEntry vm(env);
  vm.finish(export_to_module(vm.thread, from, package, to));
}

BROMO_EXPORT void JVM_AddModuleExportsToAllUnnamed(JNIEnv* env, jobject from, jstring name) {
  VmEntry vm(env);
  if (Package* package = package_to_export(vm.thread, from, name).value_or(nullptr)) {
    add_export(*package, nullptr);
  }
}

BROMO_EXPORT void JVM_AddModuleExportsToAll(JNIEnv* env, jobject from, jstring name) {
  VmEntry vm(env);
  if (Package* package = package_to_export(vm.thread, from, name).value_or(nullptr)) {
    add_export_to_all(*package);
  }
}

BROMO_EXPORT void JVM_AddReadsModule(JNIEnv* env, jobject from, jobject to) {
  VmEntry vm(env);
  vm.finish(add_reads(vm.thread, from, to));
}

BROMO_EXPORT jstring JVM_GetSystemPackage(JNIEnv* env, jstring name) {
  VmEntry vm(env);
  const Package* package = find_package(boot_loader(), text_or_empty(name));
  const std::string* location = package != nullptr ? package->boot_location.load() : nullptr;
  if (location == nullptr) return nullptr;
  const Module& module = *package->module;
  return vm.local<jstring>(
      new_string(vm.thread, module.location.empty() ? *location : module.location));
}

BROMO_EXPORT jobjectArray JVM_GetSystemPackages(JNIEnv* env) {
  VmEntry vm(env);
  return vm.local<jobjectArray>(system_packages(vm.thread));
}

}  // namespace bromo
