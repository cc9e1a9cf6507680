#include "base/launch/command_line_sources.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cctype>
#include <cstdlib>

#include "base/logging/log_file.h"
#include "base/text.h"

namespace bromo {
namespace {

constexpr std::string_view kOptionsFile = "-XX:VMOptionsFile=";
constexpr std::string_view kFlagsFile = "-XX:Flags=";

class Gatherer {
 public:
  GatheredOptions gather(std::span<const VmOption> given) && {
    add_variable("JAVA_TOOL_OPTIONS");
    for (const VmOption& option : given) add(option.text);
    add_variable("_JAVA_OPTIONS");
    if (flags_file_) prepend_flags_file(*flags_file_);
    return std::move(result_);
  }

 private:
  // Splits at white space. Single or double quotes keep it, and are dropped.
  std::vector<std::string> split_words(std::string_view text, std::string_view source) {
    std::vector<std::string> words;
    bool in_word = false;
    char quote = '\0';
    for (const char next : text) {
      if (quote == '\0' && std::isspace(static_cast<unsigned char>(next)) != 0) {
        in_word = false;
        continue;
      }
      if (!std::exchange(in_word, true)) words.emplace_back();
      if (next == quote) {
        quote = '\0';
      } else if (quote == '\0' && (next == '"' || next == '\'')) {
        quote = next;
      } else {
        words.back() += next;
      }
    }
    if (quote != '\0') result_.error = fmt::format("Unmatched quote in {}", source);
    return words;
  }

  void add(std::string_view option) {
    if (consume_prefix(option, kOptionsFile)) return add_options_file(std::string(option));
    if (consume_prefix(option, kFlagsFile)) {
      flags_file_ = option;
    } else {
      result_.options.emplace_back(option);
    }
  }

  void add_variable(const char* name) {
    const char* value = secure_getenv(name);
    if (value == nullptr) return;
    write_fully(STDERR_FILENO, fmt::format("Picked up {}: {}\n", name, value));
    for (const std::string& option : split_words(value, name)) add(option);
  }

  void add_options_file(const std::string& path) {
    const std::optional<std::string> text = read_text_file(path);
    if (!text) result_.error = fmt::format("Could not open options file '{}'", path);
    for (const std::string& option : split_words(text.value_or(""), path)) {
      if (option.starts_with(kOptionsFile)) {
        result_.error = fmt::format("The options file '{}' may not name another", path);
      } else {
        add(option);
      }
    }
  }

  // Such a file holds flags without their -XX: prefix, and comments.
  void prepend_flags_file(const std::string& path) {
    const std::optional<std::string> text = read_text_file(path);
    if (!text) {
      result_.error = fmt::format("Could not open settings file {}", path);
      return;
    }
    std::vector<std::string> flags;
    for (const std::string_view line : split(*text, '\n')) {
      for (const std::string& flag : split_words(split_once(line, '#').before, path)) {
        flags.push_back("-XX:" + flag);
      }
    }
    result_.options.insert(result_.options.begin(), flags.begin(), flags.end());
  }

  GatheredOptions result_;
  std::optional<std::string> flags_file_;
};

}  // namespace

GatheredOptions gather_options(std::span<const VmOption> given) { return Gatherer().gather(given); }

}  // namespace bromo
