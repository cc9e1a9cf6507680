#include "loading/building/mirrors.h"

#include "base/jdk_release.h"
#include "loading/building/fields.h"
#include "loading/loader.h"
#include "loading/loaders/loader_state.h"
#include "objects/allocation.h"
#include "objects/class_modifiers.h"
#include "objects/jdk_members.h"
#include "threads/safepoint.h"

namespace bromo {
namespace {

constinit JavaField<> class_loader_field{"java/lang/Class", "classLoader"};
constinit JavaField<> module_field{"java/lang/Class", "module"};
constinit JavaField<> component_type_field{"java/lang/Class", "componentType"};
constinit JavaField<> class_data_field{"java/lang/Class", "classData"};
constinit JavaField<> protection_domain_field{"java/lang/Class", "protectionDomain"};
constinit JavaField<uint16_t> modifiers_field{"java/lang/Class", "modifiers"};
constinit JavaField<bool> is_primitive_field{"java/lang/Class", "primitive"};

Class* mirror_class = nullptr;

}  // namespace

Result<void> create_mirror(Thread& thread, Class& cls, Handle<> protection_domain) {
  if (mirror_class == nullptr) return {};
  HandleScope scope(thread);
  StaticLayout statics = lay_out_static_fields(cls, mirror_class->instance_size);
  Handle<Mirror> mirror =
      BROMO_TRY(allocate_mirror(thread, *mirror_class, cls, statics.size, statics.reference_count));
  class_loader_field.set(mirror, loader_object(*cls.loader));
  module_field.set(mirror, Handle<>(module_of(cls).object));
  protection_domain_field.set(mirror, protection_domain);
  if (cls.is_array()) component_type_field.set(mirror, mirror_of(*cls.component));
  if (jdk_release().mirrors_have_modifiers) {
    modifiers_field.set(mirror, static_cast<uint16_t>(class_modifiers(cls)));
    is_primitive_field.set(mirror, cls.is_primitive());
  }
  cls.mirror_slot = cls.storage->roots().add(mirror.get());
  return {};
}

Result<void> start_creating_mirrors(Thread& thread, Class& class_class) {
  mirror_class = &class_class;
  std::vector<Class*> early;
  boot_loader().storage.for_each_class([&](Class& cls) { early.push_back(&cls); });
  for (Class* cls : early) BROMO_TRY(create_mirror(thread, *cls, nullptr));
  return {};
}

void set_class_data(Class& cls, Handle<> data) { class_data_field.set(mirror_of(cls), data); }

// In the pause, no thread is between filling in a mirror and adding its class to a storage.
void fill_in_module(Thread& thread, const Module& module) {
  WorldStopped pause(thread);
  for_each_class([&](Class& cls) {
    if (&module_of(cls) == &module) module_field.set(cls.mirror(), *module.object);
  });
}

Handle<> protection_domain_of(Thread& thread, const Class& cls) {
  return thread.handle(protection_domain_field.get(cls.mirror()));
}

Handle<> module_object_of(Thread& thread, const Class& cls) {
  return thread.handle(module_field.get(cls.mirror()));
}

}  // namespace bromo
