// The syntax of a diagnostic command: its name, and then switches, settings and plain arguments.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace bromo {

struct CommandParameter {
  enum class Kind : uint8_t {
    kSwitch,    // -name
    kSetting,   // name=value
    kRequired,  // The rest go by their position.
    kOptional,
  };

  bool is_option() const { return kind <= Kind::kSetting; }

  const char* name;
  const char* description;
  Kind kind = Kind::kSwitch;
};

// By parameter name. A switch is there only if it is on.
using CommandArguments = std::map<std::string_view, std::string>;

struct ParsedArguments {
  CommandArguments arguments;
  std::string error;  // Empty on success.
};

// Splits at the spaces that are not between quotes, and drops the quotes.
std::vector<std::string> split_command(std::string_view line);

// `words` are those after the command's name.
ParsedArguments parse_arguments(std::span<const CommandParameter> parameters,
                                std::span<const std::string> words);

}  // namespace bromo
