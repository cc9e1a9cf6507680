// The -X and -verbose options that set up the VM itself: its sizes, its mode and its logs.
#include <fmt/core.h>
#include <unistd.h>

#include <cstdlib>

#include "base/launch/option_parser.h"
#include "base/logging/log_file.h"
#include "base/logging/log_request.h"
#include "base/text.h"

namespace bromo {
namespace {

constexpr uint64_t kMinStackSize = 136 * kKB;
constexpr uint64_t kMaxStackSize = 1 * kGB;
constexpr uint64_t kMinInitialHeapSize = 1 * kMB;
constexpr uint64_t kMinMaxHeapSize = 2 * kMB;

}  // namespace

bool OptionParser::parse_sizes(std::string_view option) {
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

void OptionParser::check_sizes() {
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

bool OptionParser::parse_execution(std::string_view option) {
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

// Each line is a value for -XX:CompileCommand.
bool OptionParser::parse_compile_command_file(std::string_view option) {
  if (!consume_prefix(option, "-XX:CompileCommandFile=")) return false;
  const std::optional<std::string> text = read_text_file(std::string(option));
  if (!text) {
    warn(fmt::format("Could not open the file of compile commands '{}'", option));
    return true;
  }
  for (const std::string_view line : split(*text, '\n')) {
    const std::vector<std::string_view> words = words_of(split_once(line, '#').before);
    if (words.empty()) continue;
    options_.compile_commands.push_back(join({words.begin(), words.end()}, ' '));
  }
  return true;
}

bool OptionParser::parse_logging(std::string_view option) {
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

void OptionParser::start_log(std::string_view request) {
  const std::string error = configure_log(request);
  if (!error.empty()) fail(fmt::format("Invalid -Xlog option '-Xlog:{}': {}", request, error));
}

}  // namespace bromo
