// The releases of the JDK that the VM runs under, and how their class libraries differ in what they
// ask of it. A native method whose descriptor differs needs no row here: each form has its builtin.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace bromo {

struct JdkRelease {
  int feature;
  uint16_t class_file_version;
  int32_t jni_version;
  int32_t management_version;

  // Threads.
  bool has_virtual_threads;  // Then a platform thread keeps its state in Thread.holder.
  int64_t first_free_thread_id;
  bool unmounts_with_monitors;  // A virtual thread that holds or awaits one frees its carrier.

  // Classes and linkage.
  bool mirrors_have_modifiers;
  bool upcalls_take_constant_index;  // Those that run bootstrap methods.
  bool numbers_lambda_classes;
  bool reflects_through_method_handles;
  bool find_native_takes_method;
  bool direct_buffers_take_long_capacity;

  // Class paths and modules.
  bool follows_jar_indexes;
  bool maps_jar_versions_by_name;  // Or else a jar only lists the versions that it has.
  bool finds_classes_in_privileged_action;
  std::string_view add_extra_exports_descriptor;  // Of that method of ModuleBootstrap.
};

inline constexpr JdkRelease kJdkReleases[] = {
    {.feature = 17,
     .class_file_version = 61,
     .jni_version = 0x0a0000,
     .management_version = 0x20030000,
     .upcalls_take_constant_index = true,
     .numbers_lambda_classes = true,
     .follows_jar_indexes = true,
     .finds_classes_in_privileged_action = true,
     .add_extra_exports_descriptor = "(Ljava/lang/ModuleLayer;)Z"},
    {.feature = 21,
     .class_file_version = 65,
     .jni_version = 0x150000,
     .management_version = 0x20040000,
     .has_virtual_threads = true,
     .first_free_thread_id = 2,
     .reflects_through_method_handles = true,
     .direct_buffers_take_long_capacity = true,
     .finds_classes_in_privileged_action = true,
     .add_extra_exports_descriptor = "(Ljava/lang/ModuleLayer;)Z"},
    {.feature = 25,
     .class_file_version = 69,
     .jni_version = 0x180000,
     .management_version = 0x20040000,
     .has_virtual_threads = true,
     .first_free_thread_id = 4,
     .unmounts_with_monitors = true,
     .mirrors_have_modifiers = true,
     .reflects_through_method_handles = true,
     .find_native_takes_method = true,
     .direct_buffers_take_long_capacity = true,
     .maps_jar_versions_by_name = true,
     .add_extra_exports_descriptor = "(Ljava/lang/ModuleLayer;)V"},
};

inline constexpr std::string_view kSupportedJdks = "17, 21 or 25";

// Null for a release that is not supported. `version` is like "17.0.2".
inline const JdkRelease* find_jdk_release(std::string_view version) {
  std::string_view feature = version.substr(0, version.find_first_of(".-+"));
  for (const JdkRelease& release : kJdkReleases) {
    if (feature == std::to_string(release.feature)) return &release;
  }
  return nullptr;
}

// Reads the `release` file of the home. Returns an error for the user, or nothing.
std::string select_jdk_release(const std::string& java_home);
// The oldest one, until another is selected.
const JdkRelease& jdk_release();

}  // namespace bromo
