#include "loading/building/new_version.h"

#include "base/jdk_release.h"
#include "base/options.h"
#include "loading/building/metaspace.h"
#include "loading/building/new_class.h"
#include "loading/linking/verification.h"
#include "loading/resolving/constant_pool.h"

namespace bromo {
namespace {

// Enough for code in the version to pass the access checks that code in the original would.
void copy_identity(const Class& from, Class& version) {
  set_name(version, from.name);
  version.flags = from.flags;
  version.package = from.package;
  version.mirror_slot = from.mirror_slot;
  version.super = from.super;
  version.interfaces = from.interfaces;
  version.display = from.display;
  version.super_table = from.super_table;
  version.super_mask = from.super_mask;
  version.is_trusted = from.is_trusted;
  version.is_magic_accessor = from.is_magic_accessor;
}

// They only lead reflection to their attributes.
Result<void> copy_fields(Thread& thread, const Class& from, Class& version) {
  version.fields = BROMO_TRY(allocate_metadata<Field>(thread, *from.storage, from.fields.size()));
  for (size_t i = 0; i < from.fields.size(); i++) {
    Field& field = version.fields[i] = from.fields[i];
    field.holder = &version;
    if (!field.is_injected) field.shape = &version.shape->fields[i];
  }
  return {};
}

}  // namespace

Result<Shape> parse_version(Thread& thread, const Class& cls, std::span<const uint8_t> bytes) {
  return shape_of(thread, bytes,
                  {.expected_name = cls.name,
                   .keep_vm_annotations = cls.is_trusted,
                   .enable_preview = options().enable_preview,
                   .max_major_version = jdk_release().class_file_version});
}

Result<Class*> build_version(Thread& thread, Class& cls, Shape shape) {
  BROMO_TRY(reserve_metaspace(thread, shape->size));
  Class& version = *BROMO_TRY(new_class(thread, *cls.storage, 0));
  version.version_of = &cls;
  version.shape = &*shape;
  copy_identity(cls, version);
  set_fingerprint(version);
  BROMO_TRY(create_methods(thread, version));
  BROMO_TRY(copy_fields(thread, cls, version));
  if (!cls.is_magic_accessor) BROMO_TRY(verify(thread, version));
  BROMO_TRY(resolved_entries(thread, version));
  version.state = ClassState::kLinked;
  version.owns_shape = shape.hand_over();
  cls.storage->add_class(version);
  return &version;
}

}  // namespace bromo
