// Talks to a running Bromo through the socket that jcmd uses too.
#pragma once

#include <sys/types.h>

#include <array>
#include <stdexcept>
#include <string>

namespace bromo {

// The VM understood the request, and answered with an error.
struct Refused : std::runtime_error {
  using std::runtime_error::runtime_error;
};

pid_t parse_pid(const std::string& text);

// Whether the process has loaded Bromo and would survive the signal that asks it to listen.
bool is_ready_for_tools(pid_t pid);

// Throws std::runtime_error, with a message for the user, if the process cannot be reached.
class AttachedVm {
 public:
  // Sends no signal to a process that is not Bromo.
  explicit AttachedVm(pid_t pid);

  // An operation and its three arguments.
  std::string ask(const std::array<std::string, 4>& request) const;
  bool is_running() const;

 private:
  void ask_to_listen() const;
  [[noreturn]] void fail(const std::string& reason) const;

  pid_t pid_;
};

}  // namespace bromo
