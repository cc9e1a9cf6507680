#include "loading/building/dispatch_tables.h"

#include <algorithm>
#include <new>

#include "classfile/descriptor.h"
#include "classfile/versions.h"
#include "code/stubs.h"
#include "loading/building/metaspace.h"
#include "loading/building/supertypes.h"
#include "loading/error_text.h"
#include "loading/loaders/loader_state.h"
#include "loading/loaders/namespaces.h"
#include "loading/member_lookup.h"

namespace bromo {
namespace {

// Whether the method takes part in overriding at all.
bool is_virtual(const MemberShape& method) {
  return !method.flags.has(AccessFlags::kStatic | AccessFlags::kPrivate) &&
         !method.name.view().starts_with('<');
}

bool is_overridable(const MemberShape& method, const ClassShape& holder) {
  return !method.flags.is_final() && !holder.flags.is_final() && is_virtual(method);
}

// JVMS 5.4.5, but for its transitive case.
bool can_be_overridden_from(const Method& method, const Class& subclass) {
  return !method.flags.is_package_private() || method.holder->package == subclass.package;
}

// Tests the methods that the superclasses have in a vtable slot.
template <typename Predicate>
bool any_predecessor(const Class& cls, uint32_t slot, Predicate predicate) {
  for (Class* super = cls.super; super != nullptr && slot < super->vtable_length;
       super = super->super) {
    if (predicate(*super->vtable()[slot])) return true;
  }
  return false;
}

// A method can be called through a slot that it overrides, unless it is package-private and some
// class could override that slot without overriding the method.
bool can_share_slot(const Method& method, uint32_t slot) {
  if (!method.flags.is_package_private()) return true;
  return !any_predecessor(*method.holder, slot, [&](const Method& earlier) {
    return !earlier.flags.is_package_private() || earlier.holder->package != method.holder->package;
  });
}

// Before Java 7, a class could not reach past the slot's latest method to an earlier one.
bool can_override_slot(const Class& cls, uint32_t slot) {
  auto is_within_reach = [&](const Method& method) { return can_be_overridden_from(method, cls); };
  if (cls.shape->major_version < kVersionJava7) return is_within_reach(*cls.super->vtable()[slot]);
  return any_predecessor(cls, slot, is_within_reach);
}

void override_inherited_slots(Class& cls) {
  for (uint32_t slot = 0; slot < cls.vtable_length; slot++) {
    Method* method = cls.find_method(MemberKey(*cls.vtable()[slot]->shape));
    if (method == nullptr || !is_virtual(*method->shape) || !can_override_slot(cls, slot)) continue;
    cls.vtable()[slot] = method;
    if (is_overridable(*method->shape, *cls.shape) && can_share_slot(*method, slot)) {
      method->dispatch = Dispatch::kVirtual;
      method->table_index = slot;
    }
  }
}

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

uint32_t max_vtable_length(const ClassShape& shape, const Class* super) {
  uint32_t length = super == nullptr || shape.flags.is_interface() ? 0 : super->vtable_length;
  for (const MethodShape& method : shape.methods) length += is_overridable(method, shape) ? 1 : 0;
  return length;
}

Result<void> check_no_final_is_overridden(Thread& thread, const Class& cls) {
  for (const MethodShape& method : cls.shape->methods) {
    if (!is_virtual(method)) continue;
    MemberKey key(method);
    for (const Class* super = cls.super; super != nullptr; super = super->super) {
      const Method* other = super->find_method(key);
      if (other != nullptr && other->flags.is_final() && is_virtual(*other->shape) &&
          can_be_overridden_from(*other, cls)) {
        return raise(thread, Throwable::kIncompatibleClassChangeError,
                     "class {} overrides final method {}.{}{}", cls.external_name(),
                     super->external_name(), key.name, key.descriptor);
      }
    }
  }
  return {};
}

void build_vtable(Class& cls) {
  if (cls.super != nullptr && !cls.is_interface()) {
    cls.vtable_length = cls.super->vtable_length;
    std::copy_n(cls.super->vtable(), cls.vtable_length, cls.vtable());
    override_inherited_slots(cls);
  }
  for (Method& method : cls.methods) {
    if (method.dispatch != Dispatch::kDirect || !is_overridable(*method.shape, *cls.shape))
      continue;
    method.dispatch = cls.is_interface() ? Dispatch::kInterface : Dispatch::kVirtual;
    method.table_index = cls.vtable_length++;
    cls.vtable()[method.table_index] = &method;
  }
}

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
