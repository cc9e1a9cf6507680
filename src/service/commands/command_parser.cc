#include "service/commands/command_parser.h"

#include <fmt/core.h>

#include "base/text.h"

namespace bromo {
namespace {

using Kind = CommandParameter::Kind;

// Returns an error or nothing.
std::string add_argument(std::span<const CommandParameter> parameters, std::string_view word,
                         CommandArguments& arguments) {
  const auto [name, value] = split_once(word, '=');
  for (const CommandParameter& parameter : parameters) {
    if (name != parameter.name || (value.empty() && !parameter.is_option())) continue;
    if (parameter.kind == Kind::kSwitch && !value.empty() && !lists_word("true false", value)) {
      return fmt::format("{} must be true or false", name);
    }
    if (parameter.kind != Kind::kSwitch || value != "false") arguments[parameter.name] = value;
    return {};
  }
  for (const CommandParameter& parameter : parameters) {
    if (parameter.is_option() || word.starts_with('-') || arguments.contains(parameter.name))
      continue;
    arguments[parameter.name] = word;
    return {};
  }
  return fmt::format("Unknown argument '{}' in diagnostic command.", word);
}

}  // namespace

std::vector<std::string> split_command(std::string_view line) {
  std::vector<std::string> words(1);
  char quote = 0;
  for (const char letter : line) {
    if (quote == 0 ? letter == '"' || letter == '\'' : letter == quote) {
      quote = quote == 0 ? letter : '\0';
    } else if (quote != 0 || letter != ' ') {
      words.back() += letter;
    } else if (!words.back().empty()) {
      words.emplace_back();
    }
  }
  if (words.back().empty()) words.pop_back();
  return words;
}

ParsedArguments parse_arguments(std::span<const CommandParameter> parameters,
                                std::span<const std::string> words) {
  CommandArguments arguments;
  for (const std::string& word : words) {
    std::string error = add_argument(parameters, word, arguments);
    if (!error.empty()) return {.error = std::move(error)};
  }
  for (const CommandParameter& parameter : parameters) {
    if (parameter.kind != Kind::kRequired || arguments.contains(parameter.name)) continue;
    return {.error = fmt::format("The argument '{}' is mandatory.", parameter.name)};
  }
  return {std::move(arguments)};
}

}  // namespace bromo
