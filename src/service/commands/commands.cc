#include "service/commands/commands.h"

#include <algorithm>
#include <vector>

#include "base/text.h"
#include "objects/exceptions.h"

namespace bromo {
namespace {

// Splits at the spaces that are not between quotes, and drops the quotes.
std::vector<std::string> split_words(std::string_view line) {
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

Result<void> add_argument(Thread& thread, const Command& command, std::string_view word,
                          CommandArguments& arguments) {
  const auto [name, value] = split_once(word, '=');
  for (const CommandParameter& parameter : command.parameters) {
    if (parameter.is_switch() && name == parameter.name) {
      if (value.empty() || value == "true") {
        arguments[parameter.name];
      } else if (value != "false") {
        return raise(thread, Throwable::kIllegalArgument, "{} must be true or false", name);
      }
      return {};
    }
    if (!parameter.is_switch() && !word.starts_with('-') && !arguments.contains(parameter.name)) {
      arguments[parameter.name] = name == parameter.name && !value.empty() ? value : word;
      return {};
    }
  }
  return raise(thread, Throwable::kIllegalArgument, "Unknown argument '{}' in diagnostic command.",
               word);
}

std::string list_commands() {
  std::string text = "The following commands are available:\n";
  for (const Command& command : all_commands()) text += fmt::format("{}\n", command.name);
  return text + "help\n\nFor more information about a specific command use 'help <command>'.\n";
}

std::string describe_command(const Command& command) {
  std::string syntax = command.name;
  std::string details;
  for (const CommandParameter& parameter : command.parameters) {
    syntax += parameter.is_switch() ? fmt::format(" [{}]", parameter.name)
                                    : fmt::format(" <{}>", parameter.name);
    details += fmt::format("\t{} : {}\n", parameter.name, parameter.description);
  }
  return fmt::format("{}\n{}\n\nImpact: {}\n\nSyntax: {}\n{}", command.name, command.description,
                     command.impact_name(), syntax, details);
}

}  // namespace

const char* Command::impact_name() const {
  constexpr const char* kNames[] = {"Low", "Medium", "High"};
  return kNames[to_number(impact)];
}

Result<const Command*> find_command(Thread& thread, std::string_view name) {
  for (const Command& command : all_commands()) {
    if (name == command.name) return &command;
  }
  return raise(thread, Throwable::kIllegalArgument, "Unknown diagnostic command '{}'", name);
}

Result<std::string> run_command(Thread& thread, std::string_view line) {
  const std::vector<std::string> words = split_words(line);
  if (words.empty() || words[0] == "help") {
    if (words.size() < 2 || words[1] == "help") return list_commands();
    return describe_command(*BROMO_TRY(find_command(thread, words[1])));
  }
  const Command& command = *BROMO_TRY(find_command(thread, words[0]));
  CommandArguments arguments;
  for (const std::string& word : std::span(words).subspan(1)) {
    BROMO_TRY(add_argument(thread, command, word, arguments));
  }
  for (const CommandParameter& parameter : command.parameters) {
    if (parameter.is_switch() || arguments.contains(parameter.name)) continue;
    return raise(thread, Throwable::kIllegalArgument, "The argument '{}' is mandatory.",
                 parameter.name);
  }
  return command.run(thread, arguments);
}

}  // namespace bromo
