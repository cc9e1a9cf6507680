#include "service/commands/commands.h"

#include <vector>

#include "objects/exceptions.h"

namespace bromo {
namespace {

using Kind = CommandParameter::Kind;

std::string list_commands(bool with_descriptions) {
  std::string text = "The following commands are available:\n";
  for (const Command& command : all_commands()) {
    text += fmt::format("{}\n", command.name);
    if (with_descriptions) text += fmt::format("\t{}\n", command.description);
  }
  return text + "\nFor more information about a specific command use 'help <command>'.\n";
}

std::string describe_parameter(const CommandParameter& parameter) {
  return fmt::format(
      "\t{} : {}{} ({})\n", parameter.name, parameter.kind == Kind::kRequired ? "" : "[optional] ",
      parameter.description,
      parameter.kind == Kind::kSwitch ? "BOOLEAN, false" : "STRING, no default value");
}

// In the layout that scripts know from HotSpot.
std::string describe_command(const Command& command) {
  std::string positions, arguments, options;
  for (const CommandParameter& parameter : command.parameters) {
    (parameter.is_option() ? options : arguments) += describe_parameter(parameter);
    if (parameter.kind == Kind::kRequired) positions += fmt::format(" <{}>", parameter.name);
    if (parameter.kind == Kind::kOptional) positions += fmt::format(" [<{}>]", parameter.name);
  }
  std::string text = fmt::format("{0}\n{1}\n\nImpact: {2}\n\nSyntax : {0}{3}{4}\n", command.name,
                                 command.description, command.impact_name(),
                                 options.empty() ? "" : " [options]", positions);
  if (!arguments.empty()) text += "\nArguments:\n" + arguments;
  if (options.empty()) return text;
  return text + "\nOptions: (options must be specified using the <key> or <key>=<value> syntax)\n" +
         options;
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

Result<std::string> command_help(Thread& thread, const CommandArguments& arguments) {
  const auto name = arguments.find("command name");
  if (name == arguments.end()) return list_commands(arguments.contains("-all"));
  if (name->second == "all") return list_commands(true);
  return describe_command(*BROMO_TRY(find_command(thread, name->second)));
}

Result<std::string> run_command(Thread& thread, std::string_view line) {
  const std::vector<std::string> words = split_command(line);
  if (words.empty()) return list_commands(false);
  const Command& command = *BROMO_TRY(find_command(thread, words[0]));
  const auto [arguments, error] = parse_arguments(command.parameters, std::span(words).subspan(1));
  if (!error.empty()) return raise_message(thread, Throwable::kIllegalArgument, error);
  return command.run(thread, arguments);
}

}  // namespace bromo
