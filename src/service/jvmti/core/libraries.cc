#include "service/jvmti/core/libraries.h"

#include <dlfcn.h>
#include <fmt/core.h>

#include <algorithm>
#include <mutex>

namespace bromo::jvmti {
namespace {

std::mutex libraries_mutex;
std::vector<void*> libraries;

// A plain name means one of the JDK's libraries, or else one on the system's search path.
void* open_library(const AgentOption& agent) {
  if (agent.is_path) return dlopen(agent.library.c_str(), RTLD_LAZY);
  const std::string file = "lib" + agent.library + ".so";
  void* library = dlopen((options().java_home + "/lib/" + file).c_str(), RTLD_LAZY);
  return library != nullptr ? library : dlopen(file.c_str(), RTLD_LAZY);
}

}  // namespace

AgentEntry open_agent(const AgentOption& agent, const char* entry_name) {
  void* library = open_library(agent);
  if (library == nullptr) {
    return {.error =
                fmt::format("Could not find agent library {} {}, with error: {}", agent.library,
                            agent.is_path ? "in absolute path" : "on the library path", dlerror())};
  }
  void* function = dlsym(library, entry_name);
  if (function == nullptr) {
    return {.error = fmt::format("Could not find {} function in the agent library: {}", entry_name,
                                 agent.library)};
  }
  const std::scoped_lock lock(libraries_mutex);
  if (std::ranges::find(libraries, library) == libraries.end()) libraries.push_back(library);
  return {reinterpret_cast<decltype(AgentEntry::function)>(function)};
}

std::vector<void*> find_in_agents(const char* symbol) {
  const std::scoped_lock lock(libraries_mutex);
  std::vector<void*> found;
  for (void* library : libraries) {
    if (void* address = dlsym(library, symbol)) found.push_back(address);
  }
  return found;
}

}  // namespace bromo::jvmti
