#include "runtime/bootstraps/bootstraps.h"

#include <algorithm>

#include "base/jdk_release.h"
#include "base/options.h"
#include "classfile/attributes.h"
#include "classfile/descriptor.h"
#include "loading/life_cycle.h"
#include "loading/loader.h"
#include "loading/resolution.h"
#include "objects/allocation.h"
#include "objects/exceptions.h"
#include "runtime/bootstraps/site.h"
#include "runtime/call_sites.h"

namespace bromo {
namespace {

constexpr std::string_view kTargetName = "call$Site";
constexpr uint16_t kTargetFlags =
    AccessFlags::kPrivate | AccessFlags::kStatic | AccessFlags::kSynthetic;

struct KnownBootstrap {
  std::string_view holder, name;
  Result<Class*> (*generate)(Thread&, const Site&);
};
constexpr KnownBootstrap kKnownBootstraps[] = {
    {"java/lang/invoke/LambdaMetafactory", "metafactory", generate_lambda},
    {"java/lang/invoke/LambdaMetafactory", "altMetafactory", generate_flagged_lambda},
    {"java/lang/invoke/StringConcatFactory", "makeConcatWithConstants", generate_concatenation},
    {"java/lang/runtime/ObjectMethods", "bootstrap", generate_record_method},
    {"java/lang/runtime/SwitchBootstraps", "typeSwitch", generate_type_switch},
    {"java/lang/runtime/SwitchBootstraps", "enumSwitch", generate_enum_switch},
};

// Whoever configures the library's linkage expects it to run.
bool is_enabled() {
  auto configures_linkage = [](const auto& property) {
    return property.first.starts_with("jdk.internal.lambda.") ||
           property.first.starts_with("java.lang.invoke.");
  };
  return options().quick_call_sites &&
         std::ranges::none_of(options().properties, configures_linkage);
}

// Null unless the MethodHandle constant resolves to one of the known methods.
Result<const KnownBootstrap*> identify(Thread& thread, Class& caller, CpIndex index) {
  MethodHandleReference handle = caller.shape->method_handle_at(index);
  if (handle.kind != ReferenceKind::kInvokeStatic) return nullptr;
  if (caller.shape->tag_at(handle.member) != CpTag::kMethodref) return nullptr;
  MemberReference method = caller.shape->member_at(handle.member);
  for (const KnownBootstrap& known : kKnownBootstraps) {
    if (known.name != method.name) continue;
    if (known.holder != caller.shape->class_name_at(method.class_index)) continue;
    Class* holder = BROMO_TRY(resolve_class(thread, caller, method.class_index));
    if (holder->find_method(method.name, method.descriptor) != nullptr) return &known;
  }
  return nullptr;
}

Result<Class*> generate(Thread& thread, Class& caller, uint32_t number,
                        const DynamicReference& dynamic) {
  BootstrapMethod bootstrap = bootstrap_method(*caller.shape, dynamic.bootstrap_index);
  const KnownBootstrap* known = BROMO_TRY(identify(thread, caller, bootstrap.method_handle));
  if (known == nullptr) return nullptr;
  Site site{caller, number, dynamic.name,
            BROMO_TRY(resolve_signature(thread, caller, dynamic.descriptor)),
            std::move(bootstrap.arguments)};
  return known->generate(thread, site);
}

}  // namespace

Result<SiteTarget> link_without_bootstrap(Thread& thread, Class& caller, uint32_t site) {
  if (!is_enabled()) return SiteTarget{};
  DynamicReference dynamic = caller.shape->dynamic_at(caller.shape->call_sites[site]);
  Result<Class*> generated = generate(thread, caller, site, dynamic);
  if (is_pending(thread, Throwable::kLinkageError)) {
    thread.take_exception();
    return SiteTarget{};
  }
  Class* cls = BROMO_TRY(generated);
  if (cls == nullptr) return SiteTarget{};

  BROMO_TRY(initialize_class(thread, *cls));
  SiteTarget target{&*std::ranges::find_if(cls->methods, is_generated_site_target)};
  if (target.method->argument_slots > parameter_slots(dynamic.descriptor)) {
    target.appendix = BROMO_TRY(allocate_instance(thread, *cls));
  }
  return target;
}

bool is_generated_site_target(const Method& method) {
  return method.flags.bits == kTargetFlags && method.holder->is_hidden &&
         method.name() == kTargetName;
}

Result<Signature> resolve_signature(Thread& thread, Class& from, std::string_view descriptor) {
  Signature signature{descriptor};
  Parameters parameters(descriptor);
  while (parameters.has_next()) {
    signature.parameters.push_back(BROMO_TRY(resolve_type(thread, from, parameters.next())));
  }
  signature.result = BROMO_TRY(resolve_type(thread, from, parameters.result()));
  return signature;
}

std::string generated_class_name(const Site& site, std::string_view kind) {
  if (!jdk_release().numbers_lambda_classes) return fmt::format("{}$${}", site.caller.name, kind);
  return fmt::format("{}$${}${}", site.caller.name, kind, site.number + 1);
}

void add_site_target(ClassWriter& writer, std::string_view descriptor, const CodeWriter& code) {
  writer.add_method(kTargetFlags, kTargetName, descriptor, code);
}

Result<Class*> define_in_nest(Thread& thread, Class& host, ClassWriter& writer, bool is_strong) {
  HiddenClassOptions hidden{.protection_domain = protection_domain_of(thread, host),
                            .is_nestmate = true,
                            .is_strong = is_strong,
                            .is_trusted = false};
  return define_hidden_class(thread, host, writer.finish(), hidden);
}

}  // namespace bromo
