#include "loading/linking/verification.h"

#include "classfile/verifier.h"
#include "loading/class_cache.h"
#include "loading/loader.h"
#include "loading/loading_totals.h"
#include "loading/member_lookup.h"
#include "loading/resolution.h"
#include "objects/exceptions.h"

namespace bromo {
namespace {

class LoadedHierarchy : public ClassHierarchy {
 public:
  LoadedHierarchy(Thread& thread, Class& cls) : thread_(thread), class_(cls) {}

  bool is_hidden() const override { return class_.is_hidden; }

  Result<bool> is_interface(std::string_view name) override {
    return BROMO_TRY(load(name))->is_interface();
  }

  Result<bool> is_subclass(std::string_view name, std::string_view super_name) override {
    const Class* cls = BROMO_TRY(load(name));
    const Class* super = BROMO_TRY(load(super_name));
    return !super->is_interface() && cls->is_subtype_of(*super);
  }

  Result<bool> is_foreign_protected(std::string_view class_name, std::string_view name,
                                    std::string_view descriptor, bool is_method) override {
    const Class* named = class_.super;
    while (named != nullptr && named->name != class_name) named = named->super;
    if (named == nullptr) return false;
    return is_method ? is_foreign_protected(lookup_method(*named, name, descriptor))
                     : is_foreign_protected(lookup_field(*named, name, descriptor));
  }

 private:
  Result<Class*> load(std::string_view name) {
    if (name == kHiddenClassName || name == class_.name) return &class_.original();
    Class* cls = BROMO_TRY(load_class(thread_, *class_.loader, name));
    HandleScope scope(thread_);
    Handle<> domain = protection_domain_of(thread_, class_.original());
    BROMO_TRY(check_package_access(thread_, *class_.loader, *cls, domain));
    return cls;
  }

  template <typename Member>
  bool is_foreign_protected(const Member* member) const {
    return member != nullptr && member->flags.is_protected() &&
           !in_same_package(*member->holder, class_);
  }

  Thread& thread_;
  Class& class_;
};

}  // namespace

Result<void> verify(Thread& thread, Class& cls) {
  const LoadingTimer timer(loading_totals.verifying);
  LoadedHierarchy hierarchy(thread, cls);
  Verdict verdict = BROMO_TRY(class_cache.verify(*cls.shape, hierarchy));
  if (verdict.kind == Verdict::Kind::kAccepted) return {};
  bool is_format = verdict.kind == Verdict::Kind::kClassFormatError;
  return raise_message(thread, is_format ? Throwable::kClassFormatError : Throwable::kVerifyError,
                       verdict.message);
}

}  // namespace bromo
