// `bromo inspect`: serves the inspector's page, and passes its questions on to the VM.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace bromo {

// `target` is a process id, or a command to start. Port 0 means any. Returns once the process has
// ended, with the command's exit status.
int inspect(const std::vector<std::string>& target, uint16_t port);

}  // namespace bromo
