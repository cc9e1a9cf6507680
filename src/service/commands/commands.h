// Diagnostic commands, which jcmd and the DiagnosticCommand bean run.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "service/commands/command_parser.h"
#include "threads/thread.h"

namespace bromo {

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
