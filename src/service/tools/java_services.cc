#include "service/tools/java_services.h"

#include "loading/life_cycle.h"
#include "loading/loader.h"
#include "loading/resolution.h"
#include "objects/jdk_members.h"
#include "objects/strings.h"

namespace bromo {
namespace {

constexpr std::string_view kVmSupport = "jdk/internal/vm/VMSupport";
constinit JavaMethod serialize_properties{kVmSupport, "serializePropertiesToByteArray", "()[B"};
constinit JavaMethod serialize_agent_properties{kVmSupport, "serializeAgentPropertiesToByteArray",
                                                "()[B"};
constinit JavaMethod load_module_method{"jdk/internal/module/Modules", "loadModule",
                                        "(Ljava/lang/String;)Ljava/lang/Module;"};

constexpr std::string_view kDumper = "jdk/internal/vm/ThreadDumper";
constinit JavaMethod dump_as_text{kDumper, "dumpThreads", "(Ljava/lang/String;Z)[B"};
constinit JavaMethod dump_as_json{kDumper, "dumpThreadsToJson", "(Ljava/lang/String;Z)[B"};

template <typename... Args>
Result<std::string> call_for_bytes(Thread& thread, JavaMethod& method, Args... args) {
  Handle<Array> bytes = BROMO_TRY(method.call<Handle<Array>>(thread, args...));
  return std::string(bytes->data<char>(), bytes->length());
}

// The agent's module is loaded only when it is needed.
Result<Method*> agent_method(Thread& thread, std::string_view name, std::string_view descriptor) {
  BROMO_TRY(load_module(thread, "jdk.management.agent"));
  Class& agent = *BROMO_TRY(load_class(thread, system_loader(), "jdk/internal/agent/Agent"));
  BROMO_TRY(initialize_class(thread, agent));
  return resolve_method(thread, nullptr, agent, name, descriptor);
}

}  // namespace

Result<void> load_module(Thread& thread, std::string_view name) {
  return load_module_method.call(thread, BROMO_TRY(new_string(thread, name)));
}

Result<std::string> serialized_system_properties(Thread& thread) {
  return call_for_bytes(thread, serialize_properties);
}

Result<std::string> serialized_agent_properties(Thread& thread) {
  return call_for_bytes(thread, serialize_agent_properties);
}

Result<std::string> dump_threads_to_file(Thread& thread, std::string_view path, bool is_json,
                                         bool may_overwrite) {
  Handle<> file = BROMO_TRY(new_string(thread, path));
  return call_for_bytes(thread, is_json ? dump_as_json : dump_as_text, file, may_overwrite);
}

Result<void> start_management_agent(Thread& thread) {
  return call(thread, *BROMO_TRY(agent_method(thread, "startAgent", "()V")));
}

Result<void> start_local_management_agent(Thread& thread) {
  return call(thread, *BROMO_TRY(agent_method(thread, "startLocalManagementAgent", "()V")));
}

Result<void> start_remote_management_agent(Thread& thread, std::string_view settings) {
  Method* start =
      BROMO_TRY(agent_method(thread, "startRemoteManagementAgent", "(Ljava/lang/String;)V"));
  return call(thread, *start, BROMO_TRY(new_string(thread, settings)));
}

Result<void> stop_remote_management_agent(Thread& thread) {
  return call(thread, *BROMO_TRY(agent_method(thread, "stopRemoteManagementAgent", "()V")));
}

Result<std::string> management_agent_status(Thread& thread) {
  Method* status =
      BROMO_TRY(agent_method(thread, "getManagementAgentStatus", "()Ljava/lang/String;"));
  return string_text(BROMO_TRY(call<Handle<>>(thread, *status)).get());
}

}  // namespace bromo
