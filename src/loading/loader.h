// Finding and defining classes (JVMS 5.3). Names are in internal form, with slashes.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "model/class.h"
#include "threads/thread.h"

namespace bromo {

struct ThrowableClass;

// Sets up the boot class path and the patches of boot modules.
void open_boot_sources();
// Loads Object and Class, makes the primitive types and their arrays, and gives them all mirrors.
// Tells the heap the ReferenceLayout. Needs the heap and the stubs, and runs no Java code.
Result<void> bootstrap_classes(Thread& thread);

Loader& boot_loader();
// The loader behind a java.lang.ClassLoader, made on first use. Null means the boot loader.
Loader& loader_of(Thread& thread, Handle<> class_loader);
Handle<> loader_object(const Loader& loader);
// As messages name a loader: "'app'", "'bootstrap'", "a.MyLoader @1b6d3586".
std::string_view loader_description(const Loader& loader);
// ClassLoader.getSystemClassLoader, or the boot loader until there is one.
Loader& system_loader();
// Called once the library has made them.
void set_builtin_loaders(Thread& thread, Handle<> platform, Handle<> system);

Class& primitive_class(BasicType type);
Result<Class*> array_class_of(Thread& thread, Class& component);

// What `loader` has already defined or initiated, array classes included. Never reaches a
// safepoint.
Class* find_loaded_class(const Loader& loader, std::string_view name);
// What load_class would return, if that needs no loading and no Java code. Otherwise null.
Class* find_class_quietly(const Loader& loader, std::string_view name);
// Loads a class or an array class. Throws NoClassDefFoundError if there is none.
Result<Class*> load_class(Thread& thread, Loader& loader, std::string_view name);
Result<Class*> load_boot_class(Thread& thread, std::string_view name);
// These return null if there is none, or pass on the loader's own ClassNotFoundException.
Result<Class*> load_class_or_null(Thread& thread, Loader& loader, std::string_view name);
Result<Class*> load_boot_class_or_null(Thread& thread, std::string_view name);
// The same as load_class for any field descriptor, or "V".
Result<Class*> load_type(Thread& thread, Loader& loader, std::string_view descriptor);

// Throws `error` for a name that no class file could hold.
Result<void> check_name_length(Thread& thread, std::string_view name, ThrowableClass error);

// `name` may be empty, and `source` is for the log.
Result<Class*> define_class(Thread& thread, Loader& loader, std::string_view name,
                            std::span<const uint8_t> bytes, Handle<> protection_domain,
                            std::string_view source);

// The arguments of Lookup.defineHiddenClass, beyond the bytes.
struct HiddenClassOptions {
  std::string_view name;  // Replaces the one in the bytes, unless it is empty.
  Handle<> protection_domain, class_data;
  bool is_nestmate;
  bool is_strong;  // Kept alive by the loader.
  bool is_trusted;
};
// The class is kept alive by a handle in the caller's scope.
Result<Class*> define_hidden_class(Thread& thread, Class& lookup, std::span<const uint8_t> bytes,
                                   const HiddenClassOptions& hidden);

// Asks the security manager, if there is one, whether code of `domain` in `loader` may use `cls`.
Result<void> check_package_access(Thread& thread, Loader& loader, Class& cls, Handle<> domain);

Handle<> protection_domain_of(Thread& thread, const Class& cls);
Handle<> module_object_of(Thread& thread, const Class& cls);

struct LoadingCounts {
  uint64_t loaded, unloaded;
};
LoadingCounts loading_counts();

}  // namespace bromo
