// The loop over the options, the -XX flags, and what follows from the options as a whole.
#include "base/launch/option_parser.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

#include "base/logging/log_file.h"
#include "base/text.h"
#include "base/version.h"

namespace bromo {
namespace {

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

}  // namespace

ParsedOptions OptionParser::parse(std::span<const std::string> all) && {
  for (const std::string& option : all) parse_one(option);
  if (!ignore_unrecognized_ && !options_.ignore_unrecognized_options) fail(unrecognized_);
  choose_collector();
  check_sizes();
  if (error_.empty()) finish();
  return {std::move(options_), std::move(error_)};
}

void OptionParser::parse_one(std::string_view option) {
  if (!is_from_launcher(option)) options_.arguments.emplace_back(option);
  if (parse_property(option) || parse_module_option(option) || parse_refused(option) ||
      lists_word(kOptionsWithoutEffect, option) || parse_compile_command_file(option) ||
      parse_flag(option) || parse_sizes(option) || parse_execution(option) ||
      parse_loading(option) || parse_assertions(option) || parse_logging(option) ||
      parse_agent(option) || parse_choice(option)) {
    return;
  }
  note_unrecognized(fmt::format("Unrecognized option: {}", option));
}

bool OptionParser::parse_refused(std::string_view option) {
  for (const Refusal& refusal : kRefusals) {
    if (!option.starts_with(refusal.prefix)) continue;
    fail(fmt::format("Option {} is not supported: {}", option, refusal.reason));
    return true;
  }
  return false;
}

bool OptionParser::parse_flag(std::string_view option) {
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

// ParNew is also CMS's young collector, so those two flags agree.
void OptionParser::choose_collector() {
  const Flag* chosen = nullptr;
  for (const auto [flag, is_on] : collector_flags_) {
    if (!is_on) continue;
    const Collector earlier = options_.collector;
    options_.collector = std::get<Collector>(flag->field);
    const bool is_cms = earlier == Collector::kParNew && options_.collector == Collector::kCms;
    if (chosen != nullptr && earlier != options_.collector && !is_cms) {
      fail_to_start(
          fmt::format("Multiple garbage collectors selected: {} and {}", chosen->name, flag->name));
    }
    chosen = flag;
  }
}

void OptionParser::finish() {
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

void OptionParser::warn(std::string_view text) {
  write_fully(STDERR_FILENO, fmt::format("{} warning: {}\n", kVmName, text));
}

// The first error is the one to report.
void OptionParser::fail(std::string_view error) {
  if (error_.empty()) error_ = error;
}

void OptionParser::fail_to_start(std::string_view cause) {
  fail(fmt::format("Error occurred during initialization of VM\n{}", cause));
}

// Held back, since -XX:+IgnoreUnrecognizedVMOptions may come later.
void OptionParser::note_unrecognized(std::string_view error) {
  if (unrecognized_.empty()) unrecognized_ = error;
}

void OptionParser::note_unrecognized_flag(std::string_view name, std::string_view option) {
  if (!unrecognized_.empty()) return;
  unrecognized_ = fmt::format("Unrecognized VM option '{}'", option);
  const std::string_view nearest = nearest_flag_name(name);
  if (!nearest.empty()) unrecognized_ += fmt::format("\nDid you mean '{}'?", usage_of(nearest));
}

}  // namespace bromo
