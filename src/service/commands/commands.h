// Diagnostic commands, which jcmd and the DiagnosticCommand bean run.
#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>

#include "threads/thread.h"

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

struct Command {
  enum class Impact : uint8_t { kLow, kMedium, kHigh };
  // A JMX client may be remote, so it gets nothing that writes a file or opens a port.
  enum class Audience : uint8_t { kAnyClient, kAttachedTools };

  const char* impact_name() const;

  const char* name;
  Result<std::string> (*run)(Thread&, const CommandArguments&);
  Impact impact;
  const char* description;
  std::span<const CommandParameter> parameters;
  Audience audience = Audience::kAnyClient;
};

std::span<const Command> all_commands();
// Throws IllegalArgumentException if there is none.
Result<const Command*> find_command(Thread& thread, std::string_view name);

// What `help` prints. Without a name, the list of commands.
Result<std::string> command_help(Thread& thread, const CommandArguments& arguments);

// Runs "Name arguments..." and returns what it prints. Bad arguments throw
// IllegalArgumentException.
Result<std::string> run_command(Thread& thread, std::string_view line);

}  // namespace bromo
