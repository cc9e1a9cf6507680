// Modules. The class library keeps its own record of them, so changes go through it.

#include "loading/modules.h"

#include "classfile/descriptor.h"
#include "loading/loader.h"
#include "loading/loaders/loader_state.h"
#include "objects/exceptions.h"
#include "objects/jdk_members.h"
#include "objects/strings.h"
#include "service/jvmti/core/call.h"
#include "service/jvmti/functions/groups.h"

namespace bromo::jvmti {
namespace {

constexpr std::string_view kModules = "jdk/internal/module/Modules";
constexpr std::string_view kPackageChange =
    "(Ljava/lang/Module;Ljava/lang/String;Ljava/lang/Module;)V";
constinit BootClass module_class{"java/lang/Module"};
constinit JavaMethod add_reads_method{kModules, "addReads",
                                      "(Ljava/lang/Module;Ljava/lang/Module;)V"};
constinit JavaMethod add_exports_method{kModules, "addExports", kPackageChange};
constinit JavaMethod add_opens_method{kModules, "addOpens", kPackageChange};
constinit JavaMethod add_uses_method{kModules, "addUses", "(Ljava/lang/Module;Ljava/lang/Class;)V"};
constinit JavaMethod add_provides_method{kModules, "addProvides",
                                         "(Ljava/lang/Module;Ljava/lang/Class;Ljava/lang/Class;)V"};

jvmtiError check_module(Handle<> module) {
  if (module.is_null()) return JVMTI_ERROR_NULL_POINTER;
  return module_class.is(*module->cls()) ? kOk : JVMTI_ERROR_INVALID_MODULE;
}

template <typename... Args>
jvmtiError change(Call& call, JavaMethod& method, Handle<> module, Args... args) {
  BROMO_JVMTI_TRY(check_module(module));
  if (method.call(call.thread, module, args...).ok()) return kOk;
  return is_pending(call.thread, Throwable::kIllegalArgument) ? JVMTI_ERROR_ILLEGAL_ARGUMENT
                                                              : JVMTI_ERROR_INTERNAL;
}

jvmtiError get_all(Call& call, jint& count, jobject*& modules) {
  const WorldStopped pause(call.thread);
  std::vector<Object*> objects;
  const auto add = [&](const Module& module) {
    if (module.object != nullptr) objects.push_back(*module.object);
  };
  for_each_class_storage([&](ClassStorage& storage) {
    if (&storage != &storage.loader().storage) return;
    add(storage.loader().unnamed_module);
    for (const auto& module : storage.loader().named_modules) add(*module);
  });
  call.give_all(count, modules, objects);
  return kOk;
}

jvmtiError get_named(Call& call, Handle<> loader, std::string_view package_name, jobject& module) {
  if (loader && loader->cls()->kind != ObjectKind::kClassLoader)
    return JVMTI_ERROR_ILLEGAL_ARGUMENT;
  const Package* package = find_package(loader_of(call.thread, loader), package_name);
  const bool is_named = package != nullptr && package->module->is_named();
  call.give(module, is_named ? *package->module->object : nullptr);
  return kOk;
}

jvmtiError add_reads(Call& call, Handle<> module, Handle<> other) {
  BROMO_JVMTI_TRY(check_module(other));
  return change(call, add_reads_method, module, other);
}

template <JavaMethod& kMethod>
jvmtiError share_package(Call& call, Handle<> module, std::string_view package, Handle<> other) {
  BROMO_JVMTI_TRY(check_module(other));
  const Result<Handle<>> name = new_string(call.thread, package);
  return name.ok() ? change(call, kMethod, module, name.value(), other) : JVMTI_ERROR_OUT_OF_MEMORY;
}

jvmtiError add_uses(Call& call, Handle<> module, Class& service) {
  return change(call, add_uses_method, module, mirror_of(service));
}

jvmtiError add_provides(Call& call, Handle<> module, Class& service, Class& provider) {
  return change(call, add_provides_method, module, mirror_of(service), mirror_of(provider));
}

jvmtiError is_modifiable(Call& call, Handle<> module, jboolean& result) {
  result = JNI_TRUE;
  return check_module(module);
}

}  // namespace

void add_module_functions(Table& table) {
  bind<get_all>(table.GetAllModules);
  bind<get_named>(table.GetNamedModule);
  bind<add_reads>(table.AddModuleReads);
  bind<share_package<add_exports_method>>(table.AddModuleExports);
  bind<share_package<add_opens_method>>(table.AddModuleOpens);
  bind<add_uses>(table.AddModuleUses);
  bind<add_provides>(table.AddModuleProvides);
  bind<is_modifiable>(table.IsModifiableModule);
}

}  // namespace bromo::jvmti
