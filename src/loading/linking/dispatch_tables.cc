#include "loading/linking/dispatch_tables.h"

#include <algorithm>
#include <new>

#include "classfile/descriptor.h"
#include "code/stubs.h"
#include "loading/building/metaspace.h"
#include "loading/building/supertypes.h"
#include "loading/error_text.h"
#include "loading/loaders/loader_state.h"
#include "loading/loaders/namespaces.h"
#include "loading/member_lookup.h"

namespace bromo {
namespace {

// Takes the place of `method` in a table, and throws when it is called.
Result<Method*> make_stand_in(Thread& thread, Class& cls, const Method& method, MethodKind kind) {
  std::span<Method> memory = BROMO_TRY(allocate_metadata<Method>(thread, *cls.storage, 1));
  auto* stand_in = new (memory.data()) Method(*method.holder, *method.shape);
  stand_in->kind = kind;
  stand_in->flags = {AccessFlags::kPublic | AccessFlags::kAbstract};
  stand_in->entry = stubs.prepare_entry;
  return stand_in;
}

Result<Method*> select_default(Thread& thread, Class& cls, Method& method, const MemberKey& key) {
  std::vector<Method*> defaults = default_methods(cls, key);
  if (defaults.size() > 1) {
    return make_stand_in(thread, cls, method, MethodKind::kConflictingDefaults);
  }
  if (defaults.size() == 1) return defaults[0];
  return method.flags.is_abstract() ? &method : maximally_specific_methods(cls, key)[0];
}

// `inherited` is what the superclass selects, or null. It stands unless the class overrides the
// method, or brings interfaces whose default methods could.
Result<Method*> select(Thread& thread, Class& cls, Method& method, Method* inherited) {
  MemberKey key(*method.shape);
  if (inherited != nullptr && (cls.interfaces.empty() || !inherited->holder->is_interface()) &&
      cls.find_method(key) == nullptr) {
    return inherited;
  }
  Method* overrider = lookup_overrider(cls, key);
  if (overrider == nullptr) return select_default(thread, cls, method, key);
  if (overrider->flags.is_public()) return overrider;
  return make_stand_in(thread, cls, *overrider, MethodKind::kInaccessible);
}

Thrown raise_interface_violation(Thread& thread, const Class& cls, const Method& method,
                                 const Class& selected_holder, std::string_view type) {
  const Class& interface = *method.holder;
  return raise(thread, Throwable::kLinkageError,
               "loader constraint violation in interface itable initialization for class {}: when "
               "selecting method '{}' the class loader {} for super interface {}, and the class "
               "loader {} of the selected method's {}, {} have different Class objects for the "
               "type {} used in the signature ({}; {})",
               cls.external_name(), method.source_name(), interface.loader->description,
               interface.external_name(), selected_holder.loader->description,
               kind_text(selected_holder), selected_holder.external_name(), to_dotted(type),
               origin_text(thread, interface), origin_text(thread, selected_holder));
}

Thrown raise_override_violation(Thread& thread, const Method& method, const Class& super,
                                std::string_view type) {
  const Class& cls = *method.holder;
  return raise(thread, Throwable::kLinkageError,
               "loader constraint violation for class {}: when selecting overriding method '{}' "
               "the class loader {} of the selected method's type {}, and the class loader {} for "
               "its super type {} have different Class objects for the type {} used in the "
               "signature ({}; {})",
               cls.external_name(), method.source_name(), cls.loader->description,
               cls.external_name(), super.loader->description, super.external_name(),
               to_dotted(type), origin_text(thread, cls), origin_text(thread, super));
}

// Returns the name of a class on which the two methods' loaders disagree, or nothing.
std::string_view link_override(const Method& overrider, Method& overridden) {
  overridden.is_overridden.store(true, std::memory_order_relaxed);
  return constrain_loaders(*overrider.holder->loader, *overridden.holder->loader,
                           overridden.descriptor());
}

Result<void> link_vtable(Thread& thread, Class& cls) {
  for (uint32_t slot = 0; slot < cls.super->vtable_length; slot++) {
    Method& method = *cls.vtable()[slot];
    Method& inherited = *cls.super->vtable()[slot];
    if (&method == &inherited) continue;
    std::string_view type = link_override(method, inherited);
    if (!type.empty()) return raise_override_violation(thread, method, *inherited.holder, type);
  }
  return {};
}

// `selected` takes the place of `inherited`, which may be null, as what `method` selects.
Result<void> link_implementation(Thread& thread, const Class& cls, const Method& selected,
                                 Method& method, Method* inherited) {
  method.is_overridden.store(true, std::memory_order_relaxed);
  if (selected.flags.is_abstract() && selected.holder != &cls) return {};  // It can only throw.
  if (inherited != nullptr && selected.holder == &cls) {
    std::string_view type = link_override(selected, *inherited);
    if (!type.empty()) return raise_override_violation(thread, selected, *inherited->holder, type);
  }
  std::string_view type = link_override(selected, method);
  if (type.empty()) return {};
  return raise_interface_violation(thread, cls, method, *selected.holder, type);
}

// Shares the superclass's table where the two would be equal.
Result<void> build_interface_table(Thread& thread, Class& cls, SuperEntry& entry) {
  Class& interface = *entry.super;
  const SuperEntry* in_super = cls.super->find_super(interface);
  Low<Method>* inherited = in_super != nullptr ? in_super->methods.get() : nullptr;
  Low<Method>* table = inherited;
  for (uint32_t i = 0; i < interface.vtable_length; i++) {
    Method& method = *interface.vtable()[i];
    Method* before = inherited != nullptr ? inherited[i].get() : nullptr;
    Method* selected = BROMO_TRY(select(thread, cls, method, before));
    if (selected == before) continue;
    if (table == inherited) {
      size_t length = interface.vtable_length;
      table = BROMO_TRY(allocate_metadata<Low<Method>>(thread, *cls.storage, length)).data();
      if (inherited != nullptr) std::copy_n(inherited, length, table);
    }
    table[i] = selected;
    if (selected != &method) BROMO_TRY(link_implementation(thread, cls, *selected, method, before));
  }
  entry.methods = table;
  return {};
}

}  // namespace

Result<void> link_dispatch_tables(Thread& thread, Class& cls) {
  if (cls.super == nullptr || cls.is_interface()) return {};
  BROMO_TRY(link_vtable(thread, cls));
  for (SuperEntry& entry : super_entries(cls)) {
    if (entry.super != nullptr && entry.super->is_interface()) {
      BROMO_TRY(build_interface_table(thread, cls, entry));
    }
  }
  return {};
}

}  // namespace bromo
