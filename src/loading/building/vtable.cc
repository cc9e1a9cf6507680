#include "loading/building/vtable.h"

#include <algorithm>

#include "classfile/versions.h"
#include "objects/exceptions.h"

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
    if (method.dispatch != Dispatch::kDirect || !is_overridable(*method.shape, *cls.shape)) {
      continue;
    }
    method.dispatch = cls.is_interface() ? Dispatch::kInterface : Dispatch::kVirtual;
    method.table_index = cls.vtable_length++;
    cls.vtable()[method.table_index] = &method;
  }
}

}  // namespace bromo
