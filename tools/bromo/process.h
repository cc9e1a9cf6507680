// Child processes. No shell comes between.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <string>
#include <vector>

namespace bromo {

enum class StandardOutput : uint8_t { kShared, kDiscarded };

// Throws if the command cannot be started.
pid_t start_process(const std::vector<std::string>& command, StandardOutput output);

bool has_exited(pid_t child);

// Returns the exit status, as shells report it.
int wait_for_exit(pid_t child);

inline int run_quietly(const std::vector<std::string>& command) {
  return wait_for_exit(start_process(command, StandardOutput::kDiscarded));
}

}  // namespace bromo
