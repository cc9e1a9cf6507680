// Ties each java.lang.ClassLoader to its Loader.
#include "loading/loaders/loader_state.h"

#include <mutex>

#include "loading/loader.h"
#include "objects/jdk_members.h"
#include "objects/strings.h"

namespace bromo {
namespace {

constinit JavaField<> parent_field{"java/lang/ClassLoader", "parent"};
constinit JavaField<> name_and_id_field{"java/lang/ClassLoader", "nameAndId"};
constinit JavaField<> unnamed_module_field{"java/lang/ClassLoader", "unnamedModule"};
constinit JavaField<> parallel_lock_map_field{"java/lang/ClassLoader", "parallelLockMap"};

std::mutex creation_mutex;
std::atomic<Loader*> the_system_loader = nullptr;

LoaderKind kind_of(const Class& cls) {
  if (!cls.loader->is_boot()) return LoaderKind::kCustom;
  std::string_view name = cls.name;
  if (name == "jdk/internal/loader/ClassLoaders$PlatformClassLoader") return LoaderKind::kPlatform;
  if (name == "jdk/internal/loader/ClassLoaders$AppClassLoader") return LoaderKind::kApplication;
  if (name == "jdk/internal/reflect/DelegatingClassLoader") return LoaderKind::kReflection;
  return LoaderKind::kCustom;
}

Loader& create_loader(Object* class_loader) {
  auto* loader = new Loader(kind_of(*class_loader->cls()));
  Object* name_and_id = name_and_id_field.get(class_loader);
  loader->description =
      name_and_id != nullptr ? string_text(name_and_id) : class_loader->cls()->external_name();
  loader->is_parallel_capable = parallel_lock_map_field.get(class_loader) != nullptr;
  RootTable& roots = loader->storage.roots();
  loader->object = roots.add(class_loader);
  loader->unnamed_module.object = roots.add(unnamed_module_field.get(class_loader));
  class_loader->field<std::atomic<ClassStorage*>>(ClassStorage::kOffsetInClassLoader) =
      &loader->storage;
  loader->storage.unpin();
  return *loader;
}

}  // namespace

Loader::Loader(LoaderKind loader_kind)
    : kind(loader_kind),
      storage(*this, is_builtin() ? ClassStorage::Lifetime::kPermanent
                                  : ClassStorage::Lifetime::kUnloadable) {
  unnamed_module.loader = this;
}

Loader& boot_loader() {
  static Loader loader(LoaderKind::kBoot);
  return loader;
}

Loader& loader_of(Thread& thread, Handle<> class_loader) {
  if (class_loader.is_null()) return boot_loader();
  ClassStorage* storage = ClassStorage::of_class_loader(class_loader.get());
  if (storage != nullptr) return storage->loader();
  std::scoped_lock lock(creation_mutex);
  storage = ClassStorage::of_class_loader(class_loader.get());
  return storage != nullptr ? storage->loader() : create_loader(class_loader.get());
}

Loader& parent_of(Thread& thread, const Loader& loader) {
  if (loader.is_boot()) return boot_loader();
  HandleScope scope(thread);
  return loader_of(thread, thread.handle(parent_field.get(*loader.object)));
}

bool has_security_manager() {
  static const Field* const kSecurity =
      boot_loader().classes.find("java/lang/System")->find_field("security");
  return kSecurity != nullptr &&
         load_field(kSecurity->holder->mirror(), kSecurity->offset) != nullptr;
}

Handle<> loader_object(const Loader& loader) { return Handle<>(loader.object); }

std::string_view loader_description(const Loader& loader) { return loader.description; }

Loader& system_loader() {
  Loader* loader = the_system_loader.load();
  return loader != nullptr ? *loader : boot_loader();
}

// ClassLoader keeps both in static fields, so neither is ever unloaded.
void set_builtin_loaders(Thread& thread, Handle<> platform, Handle<> system) {
  loader_of(thread, platform);
  the_system_loader = &loader_of(thread, system);
}

}  // namespace bromo
