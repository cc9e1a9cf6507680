#include "jdk/natives/properties.h"

#include <algorithm>
#include <cstdlib>
#include <string>
#include <vector>

#include "base/jdk_release.h"
#include "base/launch/command_line.h"
#include "base/options.h"
#include "base/text.h"
#include "base/version.h"
#include "jdk/jni/native_lookup.h"
#include "jdk/jni/vm_entry.h"
#include "objects/java_arrays.h"
#include "objects/jdk_members.h"
#include "objects/strings.h"

namespace bromo {
namespace {

constinit BootClass string_class{"java/lang/String"};
constinit JavaMethod set_property{"java/util/Properties", "setProperty",
                                  "(Ljava/lang/String;Ljava/lang/String;)Ljava/lang/Object;"};

Result<Handle<Array>> new_platform_strings(Thread& thread, const std::vector<std::string>& texts) {
  return map_to_array(thread, string_class, texts,
                      [&](const std::string& text) { return new_platform_string(thread, text); });
}

std::string default_library_path() {
  const char* inherited = std::getenv("LD_LIBRARY_PATH");
  return (inherited == nullptr ? "" : std::string(inherited) + ":") +
         "/usr/java/packages/lib:/usr/lib/x86_64-linux-gnu/jni:/lib/x86_64-linux-gnu:"
         "/usr/lib/x86_64-linux-gnu:/usr/lib/jni:/lib:/usr/lib";
}

std::string boot_library_path() {
  const std::string added = given_property("sun.boot.library.path");
  return options().java_home + "/lib" + (added.empty() ? "" : ":" + added);
}

Properties overridable_properties() {
  Properties properties{
      {"java.home", options().java_home},
      {"java.class.path", ""},
      {"java.library.path", default_library_path()},
      {"java.vm.info", std::string(vm_info())},
  };
  if (options().execution_mode != ExecutionMode::kInterpreted) {
    properties.emplace_back("sun.management.compiler", "Bromo 64-Bit Tiered Compilers");
  }
  return properties;
}

Properties fixed_properties() {
  return {
      {"sun.boot.library.path", boot_library_path()},
      {"java.vm.name", std::string(kVmName)},
      {"java.vm.vendor", std::string(kVmVendor)},
      {"java.vm.version", std::string(vm_version())},
      {"java.vm.specification.name", "Java Virtual Machine Specification"},
      {"java.vm.specification.vendor", "Oracle Corporation"},
      {"java.vm.specification.version", std::to_string(jdk_release().feature)},
      {"java.vm.compressedOopsMode", "Zero based"},
      {"jdk.debug", "release"},
  };
}

Result<Handle<>> describe_launch(Thread& thread, Handle<> properties) {
  const Properties launch{{"sun.java.command", given_property("sun.java.command")},
                          {"sun.jvm.flags", ""},
                          {"sun.jvm.args", join(options().arguments, ' ')}};
  for (const auto& [key, value] : launch) {
    const Handle<> key_string = BROMO_TRY(new_string(thread, key));
    const Handle<> value_string = BROMO_TRY(new_platform_string(thread, value));
    BROMO_TRY(set_property.call_virtual(thread, properties, key_string, value_string));
  }
  return properties;
}

void set(Properties& properties, std::string_view key, std::string_view value) {
  const auto found = std::ranges::find(properties, key, &Properties::value_type::first);
  (found != properties.end() ? *found : properties.emplace_back(key, "")).second = value;
}

}  // namespace

Result<Handle<>> new_platform_string(Thread& thread, const std::string& text) {
  const bool is_ascii = std::ranges::all_of(text, [](uint8_t c) { return c < 0x80; });
  if (is_ascii) return new_string(thread, text);
  jstring string = nullptr;
  {
    const SafeScope safe(thread);
    using Decoder = jstring (*)(JNIEnv*, const char*);
    const auto decode = reinterpret_cast<Decoder>(find_in_java_library("JNU_NewStringPlatform"));
    string = decode(env_of(thread), text.c_str());
  }
  if (thread.has_pending_exception()) return Thrown{};
  return to_handle(string);
}

Properties vm_properties() {
  Properties all = options().properties;
  for (const auto& property : overridable_properties()) {
    if (std::ranges::count(all, property.first, &Properties::value_type::first) == 0)
      all.push_back(property);
  }
  for (const auto& [key, value] : fixed_properties()) set(all, key, value);
  return all;
}

bool is_overridable_property(std::string_view key) {
  return std::ranges::count(fixed_properties(), key, &Properties::value_type::first) == 0;
}

void override_property(std::string_view key, std::string_view value) {
  Options changed = options();
  set(changed.properties, key, value);
  set_options(std::move(changed));
}

// Keys and values alternate.
BROMO_EXPORT jobjectArray JVM_GetProperties(JNIEnv* env) {
  std::vector<std::string> texts;
  for (const auto& [key, value] : vm_properties()) texts.insert(texts.end(), {key, value});
  VmEntry vm(env);
  return vm.local<jobjectArray>(new_platform_strings(vm.thread, texts));
}

BROMO_EXPORT jobjectArray JVM_GetVmArguments(JNIEnv* env) {
  VmEntry vm(env);
  return vm.local<jobjectArray>(new_platform_strings(vm.thread, options().arguments));
}

BROMO_EXPORT jobject JVM_InitAgentProperties(JNIEnv* env, jobject properties) {
  VmEntry vm(env);
  return vm.local(describe_launch(vm.thread, to_handle(properties)));
}

// Where VMs and tools find each other, so neither `java.io.tmpdir` nor TMPDIR changes it.
BROMO_EXPORT jstring JVM_GetTemporaryDirectory(JNIEnv* env) {
  VmEntry vm(env);
  return vm.local<jstring>(new_string(vm.thread, "/tmp"));
}

}  // namespace bromo
