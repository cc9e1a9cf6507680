// The JVM_* functions that tell which classes have assertions on, from -ea, -da, -esa and -dsa.
#include "base/options.h"
#include "classfile/descriptor.h"
#include "jdk/jni/vm_entry.h"
#include "loading/loader.h"
#include "objects/java_arrays.h"
#include "objects/jdk_members.h"
#include "objects/strings.h"

namespace bromo {
namespace {

constexpr std::string_view kDirectives = "java/lang/AssertionStatusDirectives";

constinit BootClass directives_class{kDirectives};
constinit JavaField<> classes_field{kDirectives, "classes"};
constinit JavaField<> class_enabled_field{kDirectives, "classEnabled"};
constinit JavaField<> packages_field{kDirectives, "packages"};
constinit JavaField<> package_enabled_field{kDirectives, "packageEnabled"};
constinit JavaField<bool> default_field{kDirectives, "deflt"};

// The last of several wins.
const AssertionRule* find_rule(std::string_view name, bool is_package) {
  const AssertionRule* found = nullptr;
  for (const AssertionRule& rule : options().assertion_rules) {
    if (rule.is_package == is_package && rule.name == name) found = &rule;
  }
  return found;
}

// That of the class, or else of the innermost package that has one.
const AssertionRule* most_specific_rule(const Class& cls) {
  std::string name = to_dotted(cls.name);
  if (const AssertionRule* rule = find_rule(name, false)) return rule;
  if (name.find('.') == std::string::npos) return find_rule("", true);
  for (size_t dot = name.rfind('.'); dot != std::string::npos; dot = name.rfind('.')) {
    name.resize(dot);
    if (const AssertionRule* rule = find_rule(name, true)) return rule;
  }
  return nullptr;
}

bool wants_assertions(const Class& cls) {
  if (cls.shape == nullptr) return false;
  if (!options().assertion_rules.empty()) {
    if (const AssertionRule* rule = most_specific_rule(cls)) return rule->enabled;
  }
  return cls.loader == &boot_loader() ? options().enable_system_assertions
                                      : options().enable_assertions;
}

Result<void> list_rules(Thread& thread, Handle<> directives, bool for_packages) {
  std::vector<std::string_view> texts;
  std::vector<bool> states;
  for (const AssertionRule& rule : options().assertion_rules) {
    if (rule.is_package != for_packages) continue;
    texts.push_back(rule.name);
    states.push_back(rule.enabled);
  }
  Handle<Array> names = BROMO_TRY(new_string_array(thread, texts));
  Handle<Array> enabled =
      BROMO_TRY(allocate_primitive_array(thread, BasicType::kBoolean, names->length()));
  std::ranges::copy(states, enabled->data<bool>());
  (for_packages ? packages_field : classes_field).set(directives, names);
  (for_packages ? package_enabled_field : class_enabled_field).set(directives, enabled);
  return {};
}

Result<Handle<>> assertion_directives(Thread& thread) {
  Handle<> directives = BROMO_TRY(directives_class.allocate(thread));
  BROMO_TRY(list_rules(thread, directives, /*for_packages=*/false));
  BROMO_TRY(list_rules(thread, directives, /*for_packages=*/true));
  default_field.set(directives, options().enable_assertions);
  return directives;
}

}  // namespace

BROMO_EXPORT jboolean JVM_DesiredAssertionStatus(JNIEnv* env, jclass /*unused*/, jclass cls) {
  VmEntry vm(env);
  return wants_assertions(to_class(cls)) ? JNI_TRUE : JNI_FALSE;
}

BROMO_EXPORT jobject JVM_AssertionStatusDirectives(JNIEnv* env, jclass /*unused*/) {
  VmEntry vm(env);
  return vm.local(assertion_directives(vm.thread));
}

}  // namespace bromo
