// The options that set up the program: properties, modules, paths, assertions and agents.
#include <fmt/core.h>

#include <algorithm>
#include <climits>

#include "base/launch/option_parser.h"
#include "base/text.h"

namespace bromo {
namespace {

// The class library reads module options from properties. One that may repeat gets a number.
struct ModuleOption {
  std::string_view prefix;
  std::string_view property;
  bool is_numbered;
};
constexpr ModuleOption kModuleOptions[] = {
    {"--add-modules=", "jdk.module.addmods", true},
    {"--add-reads=", "jdk.module.addreads", true},
    {"--add-exports=", "jdk.module.addexports", true},
    {"--add-opens=", "jdk.module.addopens", true},
    {"--patch-module=", "jdk.module.patch", true},
    {"--enable-native-access=", "jdk.module.enable.native.access", true},
    {"--module-path=", "jdk.module.path", false},
    {"--upgrade-module-path=", "jdk.module.upgrade.path", false},
    {"--limit-modules=", "jdk.module.limitmods", false},
    {"--illegal-native-access=", "jdk.module.illegal.native.access", false},
};

// One of a few words follows these. The library reads it from the property, if there is one.
struct ChoiceOption {
  std::string_view name, words, property;
};
constexpr ChoiceOption kChoiceOptions[] = {
    {"--sun-misc-unsafe-memory-access", "allow warn debug deny", "sun.misc.unsafe.memory.access"},
    {"--finalization", "enabled disabled"},
};

void append_paths(std::string_view list, std::vector<std::string>& paths) {
  for (const std::string_view path : split(list, ':')) {
    if (!path.empty()) paths.emplace_back(path);
  }
}

}  // namespace

bool OptionParser::parse_property(std::string_view option) {
  if (consume_prefix(option, "-XX:AutoBoxCacheMax=")) {
    set_property("java.lang.Integer.IntegerCache.high", option);
    return true;
  }
  if (!consume_prefix(option, "-D")) return false;
  const auto [key, value] = split_once(option, '=');
  for (const ModuleOption& module : kModuleOptions) {
    if (key == module.property || key.substr(0, key.rfind('.')) == module.property) {
      warn(fmt::format("Ignoring -D{}, a name reserved for {}", key, module.prefix));
      return true;
    }
  }
  if (key == "java.ext.dirs") {
    options_.extension_directories.clear();
    append_paths(value, options_.extension_directories);
  }
  if (key == "java.endorsed.dirs" && !value.empty() && value != "\"\"") {
    fail(fmt::format("Option -D{} is not supported: use --upgrade-module-path", option));
  }
  if (key == "sun.boot.library.path") check_path_lengths(key, value);
  set_property(std::string(key), value);
  return true;
}

void OptionParser::check_path_lengths(std::string_view property, std::string_view paths) {
  for (const std::string_view path : split(paths, ':')) {
    if (path.size() < PATH_MAX) continue;
    fail_to_start(
        fmt::format("The VM tried to use a path that exceeds the maximum path length "
                    "for this system. Shorten {}.",
                    property));
  }
}

bool OptionParser::parse_module_option(std::string_view option) {
  if (option.starts_with("--illegal-access=")) {
    warn(fmt::format("Ignoring option {}; support was removed in 17.0", option));
    return true;
  }
  for (const ModuleOption& module : kModuleOptions) {
    if (!consume_prefix(option, module.prefix)) continue;
    if (module.prefix == "--patch-module=") add_patch(option);
    std::string key(module.property);
    if (module.is_numbered) key += fmt::format(".{}", module_option_counts_[module.prefix]++);
    set_property(key, option);
    return true;
  }
  return false;
}

void OptionParser::add_patch(std::string_view patch) {
  if (patch.find('=') == std::string_view::npos) {
    return fail("Missing '=' in --patch-module specification");
  }
  const auto [module, paths] = split_once(patch, '=');
  // The class library finds the other repeats, but java.base is needed before it runs.
  if (module == "java.base" &&
      std::ranges::count(options_.module_patches, module, &ModulePatch::module) > 0) {
    return fail_to_start("Cannot specify java.base more than once to --patch-module");
  }
  options_.module_patches.push_back({.module = std::string(module)});
  append_paths(paths, options_.module_patches.back().paths);
}

bool OptionParser::parse_choice(std::string_view option) {
  const auto [name, word] = split_once(option, '=');
  const auto* choice = std::ranges::find(kChoiceOptions, name, &ChoiceOption::name);
  if (choice == std::end(kChoiceOptions)) return false;
  if (!lists_word(choice->words, word)) {
    fail(fmt::format("Invalid value '{}' for {}. Use one of: {}", word, name, choice->words));
  }
  if (!choice->property.empty()) set_property(std::string(choice->property), word);
  return true;
}

bool OptionParser::parse_loading(std::string_view option) {
  if (option == "--enable-preview") {
    options_.enable_preview = true;
  } else if (option == "-Xnoclassgc") {
    options_.class_unloading = false;
  } else if (consume_prefix(option, "-Xbootclasspath/a:")) {
    append_paths(option, options_.boot_class_path_append);
  } else if (option == "-Xverify" || option == "-Xverify:all" || option == "-Xfuture") {
    options_.verify_boot_classes = options_.verify_other_classes = true;
  } else if (option == "-Xverify:remote" || option == "-Xverify:none") {
    options_.verify_boot_classes = false;
    options_.verify_other_classes = option == "-Xverify:remote";
  } else {
    return false;
  }
  return true;
}

bool OptionParser::parse_assertions(std::string_view option) {
  auto [name, scope] = split_once(option, ':');
  const bool enable = name.starts_with("-e");
  if (lists_word("-esa -dsa -enablesystemassertions -disablesystemassertions", option)) {
    options_.enable_system_assertions = enable;
  } else if (!lists_word("-ea -da -enableassertions -disableassertions", name)) {
    return false;
  } else if (scope.empty()) {
    options_.enable_assertions = enable;
  } else {
    const bool is_package = scope.ends_with("...");
    if (is_package) scope.remove_suffix(3);
    options_.assertion_rules.push_back({std::string(scope), is_package, enable});
  }
  return true;
}

bool OptionParser::parse_agent(std::string_view option) {
  if (consume_prefix(option, "-javaagent:")) {
    options_.agents.push_back({"instrument", std::string(option)});
    return parse_module_option("--add-modules=java.instrument");
  }
  const bool is_old_form = consume_prefix(option, "-Xrun");
  const bool is_path = !is_old_form && consume_prefix(option, "-agentpath:");
  if (!is_old_form && !is_path && !consume_prefix(option, "-agentlib:")) return false;
  const auto [library, text] = split_once(option, is_old_form ? ':' : '=');
  options_.agents.push_back({std::string(library), std::string(text), is_path});
  return true;
}

void OptionParser::set_property(const std::string& key, std::string_view value) {
  const auto [position, is_new] = property_positions_.emplace(key, options_.properties.size());
  if (is_new) options_.properties.emplace_back(key, "");
  options_.properties[position->second].second = value;
}

}  // namespace bromo
