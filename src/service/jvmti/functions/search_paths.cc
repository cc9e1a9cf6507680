// Adding to where the boot and system loaders look for classes.

#include <cstdio>

#include "base/launch/command_line.h"
#include "base/options.h"
#include "jdk/natives/properties.h"
#include "loading/loader.h"
#include "loading/member_lookup.h"
#include "loading/sources/boot_sources.h"
#include "objects/jdk_members.h"
#include "objects/strings.h"
#include "service/jvmti/core/call.h"
#include "service/jvmti/functions/groups.h"

namespace bromo::jvmti {
namespace {

void append_to_property(std::string_view name, std::string_view path) {
  const std::string old = given_property(name);
  override_property(name, (old.empty() ? "" : old + ":") + std::string(path));
}

// Once the VM runs, only a jar may be added.
bool is_zip_file(const std::string& path) {
  std::FILE* file = std::fopen(path.c_str(), "rbe");
  if (file == nullptr) return false;
  char start[2] = {};
  const bool is_zip = std::string_view(start, std::fread(start, 1, sizeof start, file)) == "PK";
  std::fclose(file);
  return is_zip;
}

jvmtiError add_to_boot_search(Environment& env, std::string_view segment) {
  const std::string path(segment);
  if (phase == JVMTI_PHASE_ONLOAD) {
    append_to_property("jdk.boot.class.path.append", path);
    Options changed = options();
    changed.boot_class_path_append.push_back(path);
    set_options(std::move(changed));
    return kOk;
  }
  if (phase != JVMTI_PHASE_LIVE) return JVMTI_ERROR_WRONG_PHASE;
  if (!is_zip_file(path)) return JVMTI_ERROR_ILLEGAL_ARGUMENT;
  append_to_boot_class_path(path);
  return kOk;
}

jvmtiError add_to_running_loader(Call& call, std::string_view path) {
  const Handle<> loader = loader_object(system_loader());
  Method* append =
      lookup_method(*loader->cls(), "appendToClassPathForInstrumentation", "(Ljava/lang/String;)V");
  if (append == nullptr || append->is_static()) return JVMTI_ERROR_CLASS_LOADER_UNSUPPORTED;
  const Result<Handle<>> text = new_platform_string(call.thread, std::string(path));
  return text.ok() && bromo::call(call.thread, *append, loader, text.value()).ok()
             ? kOk
             : JVMTI_ERROR_INTERNAL;
}

jvmtiError add_to_system_search(Environment& env, std::string_view segment) {
  if (phase == JVMTI_PHASE_ONLOAD) {
    append_to_property("java.class.path", segment);
    return kOk;
  }
  if (phase != JVMTI_PHASE_LIVE) return JVMTI_ERROR_WRONG_PHASE;
  if (!is_zip_file(std::string(segment))) return JVMTI_ERROR_ILLEGAL_ARGUMENT;
  return enter<add_to_running_loader, kNoCapability>(&env, segment.data());
}

}  // namespace

void add_search_path_functions(Table& table) {
  bind<add_to_boot_search>(table.AddToBootstrapClassLoaderSearch);
  bind<add_to_system_search>(table.AddToSystemClassLoaderSearch);
}

}  // namespace bromo::jvmti
