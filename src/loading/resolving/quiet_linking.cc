// Linking for the compiler, which must not be seen to do anything. Each function first makes sure,
// with no side effect, that the ordinary way would load nothing and succeed, and then takes it.
#include <algorithm>

#include "classfile/attributes.h"
#include "loading/access.h"
#include "loading/building/supertypes.h"
#include "loading/failures.h"
#include "loading/life_cycle.h"
#include "loading/loader.h"
#include "loading/loaders/namespaces.h"
#include "loading/member_lookup.h"
#include "loading/resolution.h"
#include "loading/resolving/member_rules.h"

namespace bromo {
namespace {

// All that is left to fail is an allocation.
template <typename T>
bool succeeded(Thread& thread, const Result<T>& result) {
  if (!result.ok()) thread.pending_exception = nullptr;
  return result.ok();
}

Class* resolve_class_quietly(Thread& thread, Class& from, CpIndex index) {
  if (auto* known = from.resolved[to_number(index)].load().as<Class>()) return known;
  if (index != from.shape->this_class) {
    if (find_failure(from, FailedStep{to_number(index)}) != nullptr) return nullptr;
    Class* cls = find_class_quietly(*from.loader, from.shape->class_name_at(index));
    if (cls == nullptr || class_access(from, *cls) != ClassAccess::kAllowed) return nullptr;
  }
  Result<Class*> result = resolve_class(thread, from, index);
  return succeeded(thread, result) ? result.value() : nullptr;
}

bool has_known_nest_host(Thread& thread, Class& cls) {
  if (cls.nest_host.load_acquire() != nullptr) return true;
  CpIndex claim = nest_host(*cls.shape);
  return claim == CpIndex{0} ||
         (cls.is_linked() && resolve_class_quietly(thread, cls, claim) != nullptr);
}

template <typename Member>
bool is_usable(Thread& thread, Class& from, const Class& named, const Member* member, Op op) {
  if (member == nullptr || member->is_static() != wants_static(op)) return false;
  Class& holder = *member->holder;
  if (member->flags.is_private() && &holder != &from &&
      !(has_known_nest_host(thread, from) && has_known_nest_host(thread, holder))) {
    return false;
  }
  Result<bool> is_accessible = can_access_member(thread, from, named, holder, member->flags);
  return succeeded(thread, is_accessible) &&
         (is_accessible.value() || is_array_clone(named, member->name())) &&
         constrain_loaders(*from.loader, *holder.loader, member->descriptor()).empty();
}

bool link_field_quietly(Thread& thread, Method& caller, Op op, CpIndex index, const Class& named) {
  Class& from = *caller.holder;
  auto [class_index, name, descriptor] = from.shape->member_at(index);
  const Field* field = lookup_field(named, name, descriptor);
  return is_usable(thread, from, named, field, op) && !is_forbidden_write(caller, op, *field) &&
         succeeded(thread, link_field_instruction(thread, caller, op, index));
}

// Covers the calls that javac makes for a constructor, a private method or `super`.
bool selects_itself(const Class& from, const Class& named, const Method& method) {
  if (method.flags.is_abstract()) return false;
  return method.name() == "<init>" || ((&named == &from || &named == from.super) &&
                                       (method.holder == &named || !method.holder->is_interface()));
}

bool link_invoke_quietly(Thread& thread, Method& caller, Op op, CpIndex index, const Class& named) {
  Class& from = *caller.holder;
  if ((from.shape->tag_at(index) == CpTag::kInterfaceMethodref) != named.is_interface()) {
    return false;
  }
  auto [class_index, name, descriptor] = from.shape->member_at(index);
  const Method* method = named.is_interface() ? lookup_interface_method(named, name, descriptor)
                                              : lookup_method(named, name, descriptor);
  return is_usable(thread, from, named, method, op) && !is_signature_polymorphic(*method) &&
         (op != Op::kInvokespecial || selects_itself(from.original(), named, *method)) &&
         succeeded(thread, link_invoke_instruction(thread, caller, op, index));
}

// The class itself is among them.
template <typename Predicate>
bool holds_for_all_supertypes(const Class& cls, Predicate holds) {
  auto passes = [&](const Class* supertype) { return supertype == nullptr || holds(*supertype); };
  return std::ranges::all_of(cls.display, passes) &&
         std::ranges::all_of(super_entries(cls), passes, &SuperEntry::super);
}

bool links_quietly(const Class& cls) { return cls.is_linked() || !cls.needs_verification; }

// JVMS 5.5, step 7.
bool is_initialized_along_with(const Class& supertype, const Class& cls) {
  if (cls.is_interface()) return &supertype == &cls;
  return !supertype.is_interface() || declares_default_method(supertype);
}

bool has_nothing_to_run(const Class& cls) {
  return cls.state <= ClassState::kLinked && cls.find_method("<clinit>", "()V") == nullptr;
}

}  // namespace

bool try_link_class_quietly(Thread& thread, Class& cls) {
  return cls.is_linked() || (holds_for_all_supertypes(cls, links_quietly) &&
                             succeeded(thread, link_class(thread, cls)));
}

bool try_initialize_quietly(Thread& thread, Class& cls) {
  auto is_quiet = [&](const Class& supertype) {
    if (supertype.is_initialized()) return true;
    return links_quietly(supertype) &&
           (has_nothing_to_run(supertype) || !is_initialized_along_with(supertype, cls));
  };
  return holds_for_all_supertypes(cls, is_quiet) &&
         succeeded(thread, initialize_class(thread, cls));
}

bool try_link_quietly(Thread& thread, Method& caller, Op op, CpIndex index) {
  Class& from = *caller.holder;
  if (!from.is_linked()) return false;
  CpTag tag = from.shape->tag_at(index);
  if (tag == CpTag::kString) return succeeded(thread, resolve_string(thread, from, index));
  if (tag == CpTag::kClass) return resolve_class_quietly(thread, from, index) != nullptr;
  if (tag != CpTag::kFieldref && tag != CpTag::kMethodref && tag != CpTag::kInterfaceMethodref) {
    return false;
  }
  Class* named = resolve_class_quietly(thread, from, from.shape->member_at(index).class_index);
  if (named == nullptr) return false;
  return tag == CpTag::kFieldref ? link_field_quietly(thread, caller, op, index, *named)
                                 : link_invoke_quietly(thread, caller, op, index, *named);
}

}  // namespace bromo
