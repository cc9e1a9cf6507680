#include "loading/member_lookup.h"

#include <algorithm>

#include "loading/building/supertypes.h"
#include "loading/interface_visits.h"

namespace bromo {
namespace {

bool is_inheritable(const Method* method) {
  return method != nullptr && !method->flags.has(AccessFlags::kStatic | AccessFlags::kPrivate);
}

Field* lookup_field(const Class& cls, const MemberKey& key, InterfaceVisits& visits) {
  for (const Class* holder = &cls; holder != nullptr; holder = holder->super) {
    if (Field* field = holder->find_field(key)) return field;
    for (const Class* interface : holder->interfaces) {
      if (visits.is_repeat(*interface)) continue;
      if (Field* field = lookup_field(*interface, key, visits)) return field;
    }
  }
  return nullptr;
}

// Prefers a default method to an abstract one. Where the choice is free, prefers one of the class's
// own loader, which adds no loading constraint.
Method* lookup_in_superinterfaces(const Class& cls, const MemberKey& key) {
  std::vector<Method*> methods = maximally_specific_methods(cls, key);
  if (methods.empty()) return nullptr;
  return std::ranges::min(methods, {}, [&](const Method* method) {
    return std::pair(method->flags.is_abstract(), method->holder->loader != cls.loader);
  });
}

}  // namespace

Field* lookup_field(const Class& cls, std::string_view name, std::string_view descriptor) {
  InterfaceVisits visits(cls);
  return lookup_field(cls, MemberKey(name, descriptor), visits);
}

Method* lookup_method(const Class& cls, std::string_view name, std::string_view descriptor) {
  MemberKey key(name, descriptor);
  if (name.starts_with('<')) return cls.find_method(key);
  for (const Class* holder = &cls; holder != nullptr; holder = holder->super) {
    if (Method* method = holder->find_method(key)) return method;
  }
  return lookup_in_superinterfaces(cls, key);
}

Method* lookup_interface_method(const Class& cls, std::string_view name,
                                std::string_view descriptor) {
  MemberKey key(name, descriptor);
  Method* own = cls.find_method(key);
  if (own != nullptr || name.starts_with('<')) return own;
  Method* of_object = cls.super->find_method(key);
  if (is_inheritable(of_object) && of_object->flags.is_public()) return of_object;
  return lookup_in_superinterfaces(cls, key);
}

Method* lookup_overrider(const Class& cls, const MemberKey& key) {
  for (const Class* holder = &cls; holder != nullptr; holder = holder->super) {
    Method* method = holder->find_method(key);
    if (is_inheritable(method)) return method;
  }
  return nullptr;
}

Method* lookup_instance_method(const Class& cls, const MemberKey& key) {
  for (const Class* holder = &cls; holder != nullptr; holder = holder->super) {
    Method* method = holder->find_method(key);
    if (method != nullptr && !method->is_static()) return method;
  }
  return lookup_in_superinterfaces(cls, key);
}

std::vector<Method*> maximally_specific_methods(const Class& cls, const MemberKey& key) {
  std::vector<Method*> methods;
  for (const SuperEntry& entry : super_entries(cls)) {
    const Class* interface = entry.super;
    if (interface == nullptr || interface == &cls || !interface->is_interface()) continue;
    Method* method = interface->find_method(key);
    if (!is_inheritable(method)) continue;
    auto is_more_specific = [&](Method* other) { return other->holder->is_subtype_of(*interface); };
    if (std::ranges::any_of(methods, is_more_specific)) continue;
    std::erase_if(methods, [&](Method* other) { return interface->is_subtype_of(*other->holder); });
    methods.push_back(method);
  }
  return methods;
}

bool declares_default_method(const Class& interface) {
  return std::ranges::any_of(interface.methods, [](const Method& method) {
    return !method.flags.has(AccessFlags::kAbstract | AccessFlags::kStatic);
  });
}

std::vector<Method*> default_methods(const Class& cls, const MemberKey& key) {
  std::vector<Method*> methods = maximally_specific_methods(cls, key);
  std::erase_if(methods, [](Method* method) { return method->flags.is_abstract(); });
  return methods;
}

}  // namespace bromo
