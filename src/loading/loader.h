// Finding and defining classes (JVMS 5.3). Names are in internal form, with slashes.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "model/class.h"
#include "threads/thread.h"

namespace bromo {

// Opens the runtime image and the boot class path. Returns an error for the user, or nothing.
std::string open_boot_sources();
// Loads Object and Class, makes the primitive types and their arrays, and gives them all mirrors.
Result<void> bootstrap_classes(Thread& thread);

Loader& boot_loader();
// The loader behind a java.lang.ClassLoader, made on first use. Null means the boot loader.
Loader& loader_of(Thread& thread, Handle<> class_loader);
Handle<> loader_object(const Loader& loader);
// ClassLoader.getSystemClassLoader, or the boot loader until there is one.
Loader& system_loader();
// Called once the library has made them.
void set_builtin_loaders(Thread& thread, Handle<> platform, Handle<> system);

Class& primitive_class(BasicType type);
Result<Class*> array_class_of(Thread& thread, Class& component);

// What `loader` has already defined or initiated, array classes included. Never reaches a
// safepoint.
Class* find_loaded_class(const Loader& loader, std::string_view name);
// Loads a class or an array class. Throws NoClassDefFoundError if there is none.
Result<Class*> load_class(Thread& thread, Loader& loader, std::string_view name);
Result<Class*> load_boot_class(Thread& thread, std::string_view name);
// The same for any field descriptor, or "V".
Result<Class*> load_type(Thread& thread, Loader& loader, std::string_view descriptor);

// `name` may be empty, and `source` is for the log.
Result<Class*> define_class(Thread& thread, Loader& loader, std::string_view name,
                            std::span<const uint8_t> bytes, Handle<> protection_domain,
                            std::string_view source);

Handle<> protection_domain_of(Thread& thread, const Class& cls);
Handle<> module_object_of(Thread& thread, const Class& cls);

struct LoadingCounts {
  uint64_t loaded, unloaded;
};
LoadingCounts loading_counts();

}  // namespace bromo
