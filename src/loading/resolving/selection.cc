// Selection for `invokespecial`, and the errors of every kind of selection (JVMS 5.4.6, 6.5).
#include <algorithm>

#include "classfile/descriptor.h"
#include "loading/building/supertypes.h"
#include "loading/error_text.h"
#include "loading/member_lookup.h"
#include "loading/resolution.h"
#include "objects/exceptions.h"

namespace bromo {
namespace {

constexpr ThrowableClass kIncompatible = Throwable::kIncompatibleClassChangeError;

Thrown raise_conflict(Thread& thread, std::vector<Method*> defaults) {
  std::ranges::sort(defaults, {}, [](const Method* method) { return method->holder->name; });
  std::string message = "Conflicting default methods:";
  for (const Method* method : defaults) {
    message += fmt::format(" {}.{}", method->holder->name, method->name());
  }
  return raise_message(thread, kIncompatible, message);
}

bool is_direct_superinterface(const Class& interface, const Class& cls) {
  return std::ranges::any_of(cls.interfaces, [&](Class* each) { return each == &interface; });
}

bool inherits_default_methods(const Class& cls) {
  return std::ranges::any_of(super_entries(cls), [](const SuperEntry& entry) {
    return entry.super != nullptr && entry.super->is_interface() &&
           declares_default_method(*entry.super);
  });
}

std::string_view abstract_text(const Method& method) {
  return method.flags.is_abstract() ? "abstract " : "";
}

// Where the search of `invokespecial` starts.
const Class& class_to_search(const Class* caller, const Class& named) {
  bool is_superclass = caller != nullptr && caller != &named && !named.is_interface() &&
                       caller->is_subtype_of(named);
  return is_superclass ? *caller->super : named;
}

}  // namespace

Result<Method*> select_special(Thread& thread, Class* caller, Class& named, Method& resolved) {
  if (resolved.name().starts_with('<')) return &resolved;
  if (caller != nullptr && named.is_interface() && caller != &named && !caller->is_hidden &&
      !caller->is_magic_accessor && !is_direct_superinterface(named, *caller)) {
    return raise(thread, kIncompatible,
                 "Interface method reference: '{}', is in an indirect superinterface of {}",
                 source_method_name(named.name, resolved.name(), resolved.descriptor()),
                 caller->external_name());
  }
  const Class& searched = class_to_search(caller, named);
  Method* selected = &resolved;
  if (&searched != &named) selected = lookup_instance_method(searched, MemberKey(*resolved.shape));
  if (selected->holder->is_interface() && selected->holder != &searched) {
    std::vector<Method*> defaults = default_methods(searched, MemberKey(*resolved.shape));
    if (defaults.size() > 1) return raise_conflict(thread, defaults);
  }
  if (selected->flags.is_abstract()) {
    return raise(thread, Throwable::kAbstractMethodError, "'{}'",
                 source_method_name(named.name, resolved.name(), resolved.descriptor()));
  }
  return selected;
}

Thrown raise_selection_error(Thread& thread, Class& receiver, Method& selected, Method* resolved) {
  if (selected.kind == MethodKind::kConflictingDefaults) {
    return raise_conflict(thread, default_methods(receiver, MemberKey(*selected.shape)));
  }
  if (selected.kind == MethodKind::kInaccessible) {
    return raise(thread, Throwable::kIllegalAccessError, "'{}'",
                 source_method_name(receiver.name, selected.name(), selected.descriptor()));
  }
  if (selected.holder->is_interface() && inherits_default_methods(receiver)) {
    return raise(thread, Throwable::kAbstractMethodError, "Method {}.{}{} is abstract",
                 receiver.name, selected.name(), selected.descriptor());
  }
  const Method& called = resolved != nullptr ? *resolved : selected;
  std::string message = fmt::format(
      "Receiver class {} does not define or inherit an implementation of the resolved method "
      "'{}{} {}({})' of {} {}.",
      receiver.external_name(), abstract_text(called),
      source_type_name(return_descriptor(called.descriptor())), called.name(),
      source_parameter_list(called.descriptor()), kind_text(*called.holder),
      called.holder->external_name());
  if (&called != &selected) {
    message +=
        fmt::format(" Selected method is '{}{}'.", abstract_text(selected), selected.source_name());
  }
  return raise_message(thread, Throwable::kAbstractMethodError, message);
}

Thrown raise_interface_not_implemented(Thread& thread, Class& receiver, Class& interface) {
  return raise(thread, kIncompatible, "Class {} does not implement the requested interface {}",
               receiver.external_name(), interface.external_name());
}

}  // namespace bromo
