// Options apply in order, so the last of two wins. Each `parse_*` below handles one family, and
// says whether the option belonged to it.
#include "base/launch/command_line.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <cstdlib>
#include <map>
#include <unordered_map>
#include <vector>

#include "base/launch/command_line_sources.h"
#include "base/launch/flags.h"
#include "base/logging/log_file.h"
#include "base/logging/log_request.h"
#include "base/text.h"
#include "base/uptime.h"
#include "base/version.h"

namespace bromo {
namespace {

constexpr uint64_t kMinStackSize = 136 * kKB;
constexpr uint64_t kMaxStackSize = 1 * kGB;
constexpr uint64_t kMinInitialHeapSize = 1 * kMB;
constexpr uint64_t kMinMaxHeapSize = 2 * kMB;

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

struct Refusal {
  std::string_view prefix;
  std::string_view reason;
};
constexpr std::string_view kNoSuchCollector = "Bromo does not have this collector";
constexpr Refusal kRefusals[] = {
    {"-XX:+UseZGC", kNoSuchCollector},
    {"-XX:+UseShenandoahGC", kNoSuchCollector},
    {"-XX:+UseEpsilonGC", kNoSuchCollector},
    {"-XX:StartFlightRecording", "Bromo does not have Flight Recorder"},
    {"-Xshare:dump", "Bromo does not use class data sharing archives"},
    {"-Xbootclasspath:", "use -Xbootclasspath/a or --patch-module"},
    {"-Xbootclasspath/p:", "use -Xbootclasspath/a or --patch-module"},
};

constexpr std::string_view kOptionsWithoutEffect =
    "-Xdebug -Xnoagent -verbose:module "
    "-XX:-UseZGC -XX:-UseShenandoahGC -XX:-UseEpsilonGC abort exit vfprintf";

void warn(std::string_view text) {
  write_fully(STDERR_FILENO, fmt::format("{} warning: {}\n", kVmName, text));
}

void append_paths(std::string_view list, std::vector<std::string>& paths) {
  for (const std::string_view path : split(list, ':')) {
    if (!path.empty()) paths.emplace_back(path);
  }
}

// RuntimeMXBean.getInputArguments leaves out what the launcher made up.
bool is_from_launcher(std::string_view option) {
  return option.starts_with("-Djava.class.path=") || option.starts_with("-Dsun.java.command=") ||
         option.starts_with("-Dsun.java.launcher");
}

// How a flag is written, for a suggestion.
std::string usage_of(std::string_view name) {
  const Flag* flag = find_flag(name);
  if (flag == nullptr) return std::string(name);
  if (flag_type(*flag) == FlagType::kBoolean) return fmt::format("(+/-){}", name);
  return fmt::format("{}=<value>", name);
}

class Parser {
 public:
  explicit Parser(bool ignore_unrecognized) : ignore_unrecognized_(ignore_unrecognized) {}

  ParsedOptions parse(std::span<const std::string> all) && {
    for (const std::string& option : all) parse_one(option);
    if (!ignore_unrecognized_ && !options_.ignore_unrecognized_options) fail(unrecognized_);
    choose_collector();
    check_sizes();
    if (error_.empty()) finish();
    return {std::move(options_), std::move(error_)};
  }

 private:
  void parse_one(std::string_view option) {
    if (!is_from_launcher(option)) options_.arguments.emplace_back(option);
    if (parse_property(option) || parse_module_option(option) || parse_refused(option) ||
        lists_word(kOptionsWithoutEffect, option) || parse_flag(option) || parse_sizes(option) ||
        parse_execution(option) || parse_loading(option) || parse_assertions(option) ||
        parse_logging(option) || parse_agent(option) || parse_choice(option)) {
      return;
    }
    note_unrecognized(fmt::format("Unrecognized option: {}", option));
  }

  bool parse_agent(std::string_view option) {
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

  bool parse_property(std::string_view option) {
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

  void check_path_lengths(std::string_view property, std::string_view paths) {
    for (const std::string_view path : split(paths, ':')) {
      if (path.size() < PATH_MAX) continue;
      fail_to_start(
          fmt::format("The VM tried to use a path that exceeds the maximum path length "
                      "for this system. Shorten {}.",
                      property));
    }
  }

  bool parse_module_option(std::string_view option) {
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

  bool parse_choice(std::string_view option) {
    const auto [name, word] = split_once(option, '=');
    const auto* choice = std::ranges::find(kChoiceOptions, name, &ChoiceOption::name);
    if (choice == std::end(kChoiceOptions)) return false;
    if (!lists_word(choice->words, word)) {
      fail(fmt::format("Invalid value '{}' for {}. Use one of: {}", word, name, choice->words));
    }
    if (!choice->property.empty()) set_property(std::string(choice->property), word);
    return true;
  }

  void add_patch(std::string_view patch) {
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

  bool parse_refused(std::string_view option) {
    for (const Refusal& refusal : kRefusals) {
      if (!option.starts_with(refusal.prefix)) continue;
      fail(fmt::format("Option {} is not supported: {}", option, refusal.reason));
      return true;
    }
    return false;
  }

  bool parse_flag(std::string_view option) {
    if (!consume_prefix(option, "-XX:")) return false;
    const bool is_on = consume_prefix(option, "+");
    const bool has_sign = is_on || consume_prefix(option, "-");
    const auto [name, value] = split_once(option, '=');
    const bool has_value = name != option;
    const Flag* flag = find_flag(name);
    if (flag == nullptr) {
      if (!lists_word(ignored_flags(), name)) note_unrecognized_flag(name, option);
      return true;
    }
    const bool is_boolean = flag_type(*flag) == FlagType::kBoolean;
    if (is_boolean && !has_sign) {
      fail(fmt::format("Missing +/- setting for VM option '{}'", option));
    } else if (!is_boolean && has_sign) {
      fail(fmt::format("Unexpected +/- setting in VM option '{}'", option));
    } else if (is_boolean == has_value) {
      fail(fmt::format("Improperly specified VM option '{}'", option));
    } else {
      fail(set_flag(*flag, is_boolean ? fmt::format("{}", is_on) : value, options_));
      if (std::holds_alternative<Collector>(flag->field)) collector_flags_[flag] = is_on;
    }
    return true;
  }

  bool parse_sizes(std::string_view option) {
    const auto size = [&](std::string_view what, uint64_t min, uint64_t max = INT64_MAX) {
      const std::optional<uint64_t> value = parse_size(option.substr(4));
      if (value && *value >= min && *value <= max) return *value;
      fail(fmt::format("Invalid {} size: {}", what, option));
      return uint64_t{0};
    };
    if (option.starts_with("-Xmx")) {
      options_.max_heap_size = size("maximum heap", 1);
    } else if (option.starts_with("-Xms")) {
      options_.initial_heap_size = size("initial heap", 0);
    } else if (option.starts_with("-Xmn")) {
      options_.new_size = options_.max_new_size = size("initial young generation", 1);
    } else if (option.starts_with("-Xss")) {
      options_.thread_stack_size = size("thread stack", 0, kMaxStackSize);
    } else {
      return option.starts_with("-Xminf") || option.starts_with("-Xmaxf");
    }
    return true;
  }

  bool parse_execution(std::string_view option) {
    if (option == "-Xint") {
      options_.execution_mode = ExecutionMode::kInterpreted;
    } else if (option == "-Xmixed") {
      options_.execution_mode = ExecutionMode::kMixed;
    } else if (option == "-Xcomp") {
      options_.execution_mode = ExecutionMode::kCompiled;
    } else if (option == "-Xbatch") {
      options_.background_compilation = false;
    } else if (lists_word("-Xshare:auto -Xshare:on -Xshare:off", option)) {
      options_.use_cache = option != "-Xshare:off";
    } else if (option == "-Xcheck:jni") {
      options_.check_jni_calls = true;
    } else if (option == "-Xrs") {
      options_.reduce_signal_usage = true;
    } else {
      return false;
    }
    return true;
  }

  bool parse_loading(std::string_view option) {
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

  bool parse_assertions(std::string_view option) {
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

  bool parse_logging(std::string_view option) {
    if (option == "-verbose" || option == "-verbose:class") {
      start_log("class+load*,class+unload");
    } else if (option == "-verbose:gc") {
      start_log("gc");
    } else if (option == "-verbose:jni") {
      start_log("jni+resolve=debug");
    } else if (option == "-Xlog:help") {
      write_fully(STDOUT_FILENO, log_help());
      std::exit(0);
    } else if (consume_prefix(option, "-Xloggc:")) {
      gc_log_file_ = fmt::format("file=\"{}\"", option);
    } else if (consume_prefix(option, "-Xlog:")) {
      start_log(option);
    } else if (option == "-Xlog") {
      start_log("all");
    } else {
      return false;
    }
    return true;
  }

  void start_log(std::string_view request) {
    const std::string error = configure_log(request);
    if (!error.empty()) fail(fmt::format("Invalid -Xlog option '-Xlog:{}': {}", request, error));
  }

  // ParNew is also CMS's young collector, so those two flags agree.
  void choose_collector() {
    const Flag* chosen = nullptr;
    for (const auto [flag, is_on] : collector_flags_) {
      if (!is_on) continue;
      const Collector earlier = options_.collector;
      options_.collector = std::get<Collector>(flag->field);
      const bool is_cms = earlier == Collector::kParNew && options_.collector == Collector::kCms;
      if (chosen != nullptr && earlier != options_.collector && !is_cms) {
        fail_to_start(fmt::format("Multiple garbage collectors selected: {} and {}", chosen->name,
                                  flag->name));
      }
      chosen = flag;
    }
  }

  void check_sizes() {
    const uint64_t initial = options_.initial_heap_size;
    const uint64_t max = options_.max_heap_size;
    if (max != 0 && max < kMinMaxHeapSize) fail_to_start("Too small maximum heap");
    if (initial != 0 && initial < kMinInitialHeapSize) fail_to_start("Too small initial heap");
    if (max != 0 && initial > max) {
      fail_to_start("Initial heap size set to a larger value than the maximum heap size");
    }
    if (options_.thread_stack_size == 0) options_.thread_stack_size = Options().thread_stack_size;
    if (options_.thread_stack_size < kMinStackSize) {
      fail(fmt::format("The Java thread stack size specified is too small. Specify at least {}k",
                       kMinStackSize / kKB));
    }
  }

  // What follows from the options as a whole.
  void finish() {
    if (options_.tiered_stop_at_level == 0) options_.execution_mode = ExecutionMode::kInterpreted;
    if (options_.execution_mode == ExecutionMode::kCompiled) {
      options_.background_compilation = false;
    }
    if (is_flag_given("MaxDirectMemorySize", options_)) {
      set_property("sun.nio.MaxDirectMemorySize", std::to_string(options_.max_direct_memory_size));
    }
    if (std::ranges::any_of(options_.arguments, is_management_property)) {
      parse_module_option("--add-modules=jdk.management.agent");
    }
    const std::string appended = join(options_.boot_class_path_append, ':');
    if (!appended.empty()) set_property("jdk.boot.class.path.append", appended);

    if (options_.print_gc || !gc_log_file_.empty()) start_log("gc:" + gc_log_file_);
    if (options_.print_gc_details) start_log("gc*:" + gc_log_file_);
    if (options_.print_tenuring_distribution) start_log("gc+age=trace:" + gc_log_file_);
    if (options_.print_inlining) start_log("jit+inlining");
  }

  void set_property(const std::string& key, std::string_view value) {
    const auto [position, is_new] = property_positions_.emplace(key, options_.properties.size());
    if (is_new) options_.properties.emplace_back(key, "");
    options_.properties[position->second].second = value;
  }

  // The first error is the one to report.
  void fail(std::string_view error) {
    if (error_.empty()) error_ = error;
  }

  void fail_to_start(std::string_view cause) {
    fail(fmt::format("Error occurred during initialization of VM\n{}", cause));
  }

  // Held back, since -XX:+IgnoreUnrecognizedVMOptions may come later.
  void note_unrecognized(std::string_view error) {
    if (unrecognized_.empty()) unrecognized_ = error;
  }

  void note_unrecognized_flag(std::string_view name, std::string_view option) {
    if (!unrecognized_.empty()) return;
    unrecognized_ = fmt::format("Unrecognized VM option '{}'", option);
    const std::string_view nearest = nearest_flag_name(name);
    if (!nearest.empty()) unrecognized_ += fmt::format("\nDid you mean '{}'?", usage_of(nearest));
  }

  const bool ignore_unrecognized_;
  Options options_;
  std::string error_;
  std::string unrecognized_;
  std::string gc_log_file_;
  std::map<const Flag*, bool> collector_flags_;  // In the table's order.
  std::map<std::string_view, int> module_option_counts_;
  std::unordered_map<std::string, size_t> property_positions_;
};

}  // namespace

std::string given_property(std::string_view key) {
  for (const auto& [name, value] : options().properties) {
    if (name == key) return value;
  }
  return {};
}

bool is_management_property(std::string_view option) {
  return option.starts_with("-Dcom.sun.management");
}

ParsedOptions parse_options(std::span<const VmOption> given, bool ignore_unrecognized) {
  uptime_nanos();
  const GatheredOptions gathered = gather_options(given);
  if (!gathered.error.empty()) return {.error = gathered.error};
  ParsedOptions parsed = Parser(ignore_unrecognized).parse(gathered.options);
  for (const VmOption& option : given) {
    if (option.text != "exit") continue;
    parsed.options.exit_hook = reinterpret_cast<void (*)(int32_t)>(option.extra);
  }
  return parsed;
}

}  // namespace bromo
