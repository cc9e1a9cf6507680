#include "loading/building/supertypes.h"

#include <algorithm>
#include <bit>

#include "classfile/attributes.h"
#include "classfile/descriptor.h"
#include "loading/access.h"
#include "loading/building/metaspace.h"
#include "loading/error_text.h"
#include "loading/loader.h"
#include "loading/loaders/circularity.h"
#include "loading/loaders/loader_state.h"
#include "loading/resolution.h"

namespace bromo {
namespace {

constexpr ThrowableClass kIncompatible = Throwable::kIncompatibleClassChangeError;

// No class can name a hidden one, so that is never part of a cycle.
Result<Class*> load_named(Thread& thread, Loader& loader, const ClassShape& shape, CpIndex index,
                          bool is_hidden) {
  std::string_view name = shape.class_name_at(index);
  return is_hidden ? load_class(thread, loader, name)
                   : load_supertype(thread, loader, shape.name(), name);
}

bool is_magic_accessor(const Class& cls) {
  if (cls.super != nullptr && cls.super->is_magic_accessor) {
    return cls.loader->is_boot() || cls.loader->kind == LoaderKind::kReflection;
  }
  return cls.loader->is_boot() && cls.name == "jdk/internal/reflect/MagicAccessorImpl";
}

bool permits(const Class& super, const Class& cls) {
  std::optional<std::vector<CpIndex>> permitted = permitted_subclasses(*super.shape);
  if (!permitted) return true;
  if (&module_of(super) != &module_of(cls)) return false;
  if (!cls.flags.is_public() && !in_same_package(cls, super)) return false;
  return std::ranges::any_of(
      *permitted, [&](CpIndex index) { return super.shape->class_name_at(index) == cls.name; });
}

Result<void> check_access(Thread& thread, const Class& cls, const Class& super) {
  ClassAccess access = class_access(cls, super);
  if (access == ClassAccess::kAllowed) return {};
  if (access != ClassAccess::kNotPublic) {
    return raise(thread, Throwable::kIllegalAccessError, "{} check failed: {}",
                 super.is_interface() ? "superinterface" : "superclass access",
                 module_access_message(thread, cls, super, access));
  }
  std::string_view role = super.flags.is_abstract() ? "abstract superclass" : "superclass";
  return raise(thread, Throwable::kIllegalAccessError, "class {} cannot access its {} {} ({})",
               cls.external_name(), super.is_interface() ? "superinterface" : role,
               super.external_name(), origins_text(cls, super));
}

Result<void> check_superclass(Thread& thread, const Class& cls, const Class& super) {
  if (super.flags.is_final()) {
    return raise(thread, kIncompatible, "class {} cannot inherit from final class {}",
                 cls.external_name(), super.external_name());
  }
  if (!permits(super, cls)) {
    return raise(thread, kIncompatible, "class {} cannot inherit from sealed class {}",
                 cls.external_name(), super.external_name());
  }
  if (super.is_magic_accessor && !cls.is_magic_accessor) {
    return raise(thread, Throwable::kIllegalAccessError,
                 "class {} loaded by {} cannot access jdk/internal/reflect superclass {}",
                 cls.external_name(), cls.loader->description, super.external_name());
  }
  return check_access(thread, cls, super);
}

Result<void> check_superinterface(Thread& thread, const Class& cls, const Class& interface) {
  if (!permits(interface, cls)) {
    return raise(thread, kIncompatible, "class {} cannot {} sealed interface {}",
                 cls.external_name(), cls.is_interface() ? "extend" : "implement",
                 interface.external_name());
  }
  return check_access(thread, cls, interface);
}

void build_display(Class& cls, const Class* super, bool is_displayed) {
  if (super != nullptr) cls.display = super->display;
  int depth = super == nullptr ? 0 : super->display_index + 1;
  if (!is_displayed || depth >= Class::kDisplaySize) return;
  cls.display_index = static_cast<uint8_t>(depth);
  cls.display[depth] = &cls;
}

std::vector<Class*> undisplayed_supertypes(Class& cls, const Supertypes& direct) {
  std::vector<Class*> all;
  auto add_those_of = [&](const Class& supertype) {
    for (const SuperEntry& entry : super_entries(supertype)) {
      if (entry.super != nullptr) all.push_back(entry.super);
    }
  };
  if (cls.display_index == Class::kNotInDisplay) all.push_back(&cls);
  if (direct.super != nullptr) add_those_of(*direct.super);
  for (const Class* interface : direct.interfaces) add_those_of(*interface);
  std::ranges::sort(all);
  all.erase(std::ranges::unique(all).begin(), all.end());
  return all;
}

}  // namespace

Result<Supertypes> load_supertypes(Thread& thread, Loader& loader, const ClassShape& shape,
                                   bool is_hidden) {
  Supertypes supertypes;
  for (CpIndex index : shape.interfaces) {
    Class* interface = BROMO_TRY(load_named(thread, loader, shape, index, is_hidden));
    if (!interface->is_interface()) {
      return raise(thread, kIncompatible,
                   "class {} can not implement {}, because it is not an interface ({})",
                   to_dotted(shape.name()), interface->external_name(), origin_text(*interface));
    }
    supertypes.interfaces.push_back(interface);
  }
  if (shape.super_class == CpIndex{0}) return supertypes;
  supertypes.super = BROMO_TRY(load_named(thread, loader, shape, shape.super_class, is_hidden));
  if (supertypes.super->is_interface()) {
    return raise(thread, kIncompatible, "class {} has interface {} as super class",
                 to_dotted(shape.name()), supertypes.super->external_name());
  }
  return supertypes;
}

Result<void> set_supertypes(Thread& thread, Class& cls, const Supertypes& supertypes) {
  cls.super = supertypes.super;
  cls.interfaces =
      BROMO_TRY(allocate_metadata<Low<Class>>(thread, *cls.storage, supertypes.interfaces.size()));
  std::ranges::copy(supertypes.interfaces, cls.interfaces.begin());
  cls.is_magic_accessor = is_magic_accessor(cls);
  return build_subtype_tables(thread, cls, supertypes, !cls.is_interface());
}

Result<void> check_supertypes(Thread& thread, const Class& cls) {
  if (cls.super != nullptr) BROMO_TRY(check_superclass(thread, cls, *cls.super));
  for (const Class* interface : cls.interfaces) {
    BROMO_TRY(check_superinterface(thread, cls, *interface));
  }
  return {};
}

Result<void> build_subtype_tables(Thread& thread, Class& cls, const Supertypes& direct,
                                  bool is_displayed) {
  build_display(cls, direct.super, is_displayed);
  std::vector<Class*> supertypes = undisplayed_supertypes(cls, direct);
  // At most a third full, so that the first probe nearly always settles the question.
  size_t size = std::bit_ceil(std::max<size_t>(3 * supertypes.size(), 1));
  std::span<SuperEntry> table =
      BROMO_TRY(allocate_metadata<SuperEntry>(thread, *cls.storage, size));
  cls.super_table = table.data();
  cls.super_mask = static_cast<uint32_t>(size - 1);
  for (Class* supertype : supertypes) {
    uint32_t slot = supertype->hash;
    while (table[slot & cls.super_mask].super != nullptr) slot++;
    table[slot & cls.super_mask].super = supertype;
  }
  return {};
}

}  // namespace bromo
