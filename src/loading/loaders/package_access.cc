// The security manager's say over which packages code may name.
//
// A protection domain keeps the classes that it was once given, even if that was before there was
// a security manager. Recording them would slow every resolution, so they are looked for among what
// the domain's classes have resolved, and only after a refusal.
#include <algorithm>

#include "loading/loader.h"
#include "loading/loaders/loader_state.h"
#include "objects/exceptions.h"
#include "objects/jdk_members.h"

namespace bromo {
namespace {

constinit JavaMethod check_package_access_method{
    "java/lang/ClassLoader", "checkPackageAccess",
    "(Ljava/lang/Class;Ljava/security/ProtectionDomain;)V"};

bool has_resolved(const Class& user, const Class& cls) {
  if (user.shape == nullptr) return false;
  auto is_it = [&](Class* other) { return other != nullptr && &other->element() == &cls; };
  if (is_it(user.super) || std::ranges::any_of(user.interfaces, is_it)) return true;
  const ResolvedEntry* entries = user.resolved.load_acquire();
  for (uint32_t i = 1; entries != nullptr && i < user.shape->constant_count(); i++) {
    bool is_class = user.shape->tag_at(static_cast<CpIndex>(i)) == CpTag::kClass;
    if (is_class && is_it(entries[i].load().as<Class>())) return true;
  }
  return false;
}

bool was_given(Thread& thread, const Loader& loader, const Class& cls, Handle<> domain) {
  bool found = false;
  loader.storage.for_each_class([&](Class& user) {
    HandleScope scope(thread);
    found = found ||
            (protection_domain_of(thread, user).get() == domain.get() && has_resolved(user, cls));
  });
  return found;
}

}  // namespace

Result<void> check_package_access(Thread& thread, Loader& loader, Class& cls, Handle<> domain) {
  if (loader.is_boot() || domain.is_null() || !has_security_manager()) return {};
  Class& element = cls.element();
  if (element.is_primitive() || protection_domain_of(thread, element).get() == domain.get()) {
    return {};
  }
  Result<void> verdict =
      check_package_access_method.call(thread, loader_object(loader), mirror_of(element), domain);
  if (verdict.ok() || !is_pending(thread, Throwable::kSecurity)) return verdict;
  if (!was_given(thread, loader, element, domain)) return verdict;
  thread.take_exception();
  return {};
}

}  // namespace bromo
