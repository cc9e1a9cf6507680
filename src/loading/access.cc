#include "loading/access.h"

#include <algorithm>

#include "classfile/attributes.h"
#include "classfile/descriptor.h"
#include "loading/error_text.h"
#include "loading/failures.h"
#include "loading/loader.h"
#include "loading/modules.h"
#include "loading/resolution.h"
#include "objects/exceptions.h"
#include "threads/monitor.h"

namespace bromo {
namespace {

constexpr ThrowableClass kVirtualMachineError{"java/lang/VirtualMachineError"};

std::string module_text(Thread& thread, const Module& module) {
  if (module.is_named()) return "module " + module.name;
  Object* object = Handle<>(module.object).get();
  return fmt::format("unnamed module @{:#x}",
                     object != nullptr ? identity_hash(thread, object) : 0);
}

bool can_access_protected(const Class& accessor, const Class& named, const Class& holder,
                          AccessFlags flags) {
  if (!accessor.is_subtype_of(holder)) return false;
  return flags.is_static() || named.is_subtype_of(accessor) || accessor.is_subtype_of(named);
}

// Why `host` is not the nest host of `cls`, or nothing.
std::string_view nest_refusal(const Class& host, const Class& cls) {
  if (host.shape == nullptr) return "host is not an instance class";
  if (!in_same_package(host, cls)) return "types are in different packages";
  bool is_listed = std::ranges::any_of(nest_members(*host.shape), [&](CpIndex member) {
    return host.shape->class_name_at(member) == cls.name;
  });
  return is_listed ? "" : "current type is not listed as a nest member";
}

// JVMS 5.4.4. The reason for refusing a claim is kept, for the access errors that follow from it.
Result<Class*> determine_nest_host(Thread& thread, Class& cls) {
  CpIndex claim = cls.shape != nullptr ? nest_host(*cls.shape) : CpIndex{0};
  if (claim == CpIndex{0}) return &cls;
  Result<Class*> resolved = resolve_class(thread, cls, claim);
  std::string reason;
  if (resolved.ok()) {
    Class& host = *resolved.value();
    std::string_view refusal = nest_refusal(host, cls);
    if (refusal.empty()) return &host;
    reason = fmt::format("Type {} (loader: {}) is not a nest member of type {} (loader: {}): {}",
                         cls.external_name(), loader_description(*cls.loader), host.external_name(),
                         loader_description(*host.loader), refusal);
  } else {
    if (is_pending(thread, kVirtualMachineError)) return Thrown{};
    HandleScope scope(thread);
    reason =
        fmt::format("Nest host resolution of {} with host {} failed: {}", cls.external_name(),
                    cls.shape->class_name_at(claim), throwable_text(thread.take_exception().get()));
  }
  record_failure(cls, FailedStep::kNestHost, {.note = std::move(reason)});
  return &cls;
}

}  // namespace

bool in_same_package(const Class& a, const Class& b) { return a.package == b.package; }

ClassAccess class_access(const Class& accessor, const Class& cls) {
  const Class& element = cls.element();
  if (in_same_package(accessor, element) || element.is_primitive() || accessor.is_magic_accessor) {
    return ClassAccess::kAllowed;
  }
  if (!element.flags.is_public()) return ClassAccess::kNotPublic;
  if (!reads(module_of(accessor), module_of(element))) return ClassAccess::kModuleNotRead;
  if (!is_exported(*element.package, module_of(accessor))) return ClassAccess::kPackageNotExported;
  return ClassAccess::kAllowed;
}

std::string module_access_message(Thread& thread, const Class& accessor, const Class& cls,
                                  ClassAccess refusal) {
  std::string from = module_text(thread, module_of(accessor));
  std::string to = module_text(thread, module_of(cls));
  std::string reason =
      refusal == ClassAccess::kModuleNotRead
          ? fmt::format("{} does not read {}", from, to)
          : fmt::format("{} does not export {} to {}", to, to_dotted(cls.package->name), from);
  return fmt::format("class {} (in {}) cannot access class {} (in {}) because {}",
                     accessor.external_name(), from, cls.element().external_name(), to, reason);
}

Result<void> check_class_access(Thread& thread, Class& accessor, Class& cls) {
  ClassAccess access = class_access(accessor, cls);
  if (access == ClassAccess::kAllowed) return {};
  if (access != ClassAccess::kNotPublic) {
    return raise_message(thread, Throwable::kIllegalAccessError,
                         module_access_message(thread, accessor, cls, access));
  }
  return raise(thread, Throwable::kIllegalAccessError,
               "failed to access class {} from class {} ({})", cls.element().external_name(),
               accessor.external_name(), origins_text(cls.element(), accessor));
}

Result<bool> can_access_member(Thread& thread, Class& accessor, const Class& named, Class& holder,
                               AccessFlags flags) {
  if (accessor.is_version()) {
    return can_access_member(thread, accessor.original(), named, holder, flags);
  }
  if (flags.is_public() || &accessor == &holder || accessor.is_magic_accessor) return true;
  if (flags.is_private()) return are_nestmates(thread, accessor, holder);
  return in_same_package(accessor, holder) ||
         (flags.is_protected() && can_access_protected(accessor, named, holder, flags));
}

Result<Class*> nest_host_of(Thread& thread, Class& cls) {
  if (cls.is_version()) return nest_host_of(thread, cls.original());
  if (Class* known = cls.nest_host.load_acquire()) return known;
  Class* host = BROMO_TRY(determine_nest_host(thread, cls));
  cls.nest_host.store_release(host);
  return host;
}

Result<bool> are_nestmates(Thread& thread, Class& a, Class& b) {
  Class* host = BROMO_TRY(nest_host_of(thread, a));
  return host == BROMO_TRY(nest_host_of(thread, b));
}

}  // namespace bromo
