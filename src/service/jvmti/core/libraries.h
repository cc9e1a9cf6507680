// The shared libraries of the agents that are loaded.
#pragma once

#include <string>
#include <vector>

#include "base/options.h"

namespace bromo::jvmti {

struct AgentEntry {
  int (*function)(void* vm, char* options, void* reserved) = nullptr;
  std::string error;  // If there is no function.
};

// Opens the library, and finds `Agent_OnLoad` or `Agent_OnAttach`.
AgentEntry open_agent(const AgentOption& agent, const char* entry_name);

// The symbol in each library that has it.
std::vector<void*> find_in_agents(const char* symbol);

}  // namespace bromo::jvmti
