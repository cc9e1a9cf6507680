#include "service/jvmti/agents.h"

#include <cstring>

#include "jdk/jni/functions.h"
#include "objects/exceptions.h"
#include "objects/jdk_members.h"
#include "service/jvmti/core/events.h"
#include "service/jvmti/core/libraries.h"
#include "service/jvmti/core/listener.h"
#include "service/jvmti/debugging/watches.h"
#include "service/jvmti/redefinition/transformation.h"
#include "service/tools/java_services.h"

namespace bromo {
namespace {

using jvmti::Environment;

// Agents keep the text, and some write to it.
int call_entry(const jvmti::AgentEntry& entry, const AgentOption& agent) {
  char* text = agent.options.empty() ? nullptr : strdup(agent.options.c_str());
  return entry.function(java_vm(), text, nullptr);
}

bool is_supported_version(jint version) {
  const jint major = (version & JVMTI_VERSION_MASK_MAJOR) >> JVMTI_VERSION_SHIFT_MAJOR;
  return (version & JVMTI_VERSION_MASK_INTERFACE_TYPE) == JVMTI_VERSION_INTERFACE_JVMTI &&
         major >= 1 && (version & ~JVMTI_VERSION_MASK_MICRO) <= jvmti::version();
}

// A debugger can ask to stop at an exception only once its class is prepared, and counts on these.
void prepare_implicit_exceptions(Thread& thread) {
  for (const ThrowableClass type :
       {Throwable::kNullPointer, Throwable::kClassCast, Throwable::kArrayStore,
        Throwable::kArithmetic, Throwable::kIllegalMonitorState, Throwable::kIllegalArgument}) {
    if (!BootClass(type.name).initialize(thread).ok()) thread.take_exception();
  }
}

}  // namespace

std::string load_agents() {
  for (const AgentOption& agent : std::vector(options().agents)) {
    const jvmti::AgentEntry entry = jvmti::open_agent(agent, "Agent_OnLoad");
    if (entry.function == nullptr) return entry.error;
    if (call_entry(entry, agent) != JNI_OK) return "agent library failed to init: " + agent.library;
  }
  jvmti::phase = JVMTI_PHASE_PRIMORDIAL;
  return {};
}

void start_agents(Thread& thread) {
  if (options().debuggable) prepare_implicit_exceptions(thread);
  jvmti::phase = JVMTI_PHASE_LIVE;
  if (agent_events == nullptr) return;
  jvmti::post(thread, JVMTI_EVENT_VM_INIT, &jvmtiEventCallbacks::VMInit);
  agent_events->thread_started(thread);
}

Result<int32_t> attach_agent(Thread& thread, const AgentOption& agent) {
  const HandleScope scope(thread);
  if (agent.library == "instrument") BROMO_TRY(load_module(thread, "java.instrument"));
  jvmti::AgentEntry entry;
  int32_t status = JNI_ERR;
  {
    const jvmti::AgentScope in_agent(thread);
    entry = jvmti::open_agent(agent, "Agent_OnAttach");
    if (entry.function != nullptr) status = call_entry(entry, agent);
  }
  if (entry.function != nullptr) return status;
  return raise_message(thread, Throwable::kIllegalArgument, entry.error);
}

std::string start_debugger(Thread& thread) {
  // Returns an error, or null.
  using Start = const char* (*)(JNIEnv*, jthread, const char** transport, const char** address,
                                jboolean* is_first);
  const std::vector<void*> found = jvmti::find_in_agents("debugInit_startDebuggingViaCommand");
  if (found.empty()) return "The debugger's agent, jdwp, is not loaded.\n";
  const HandleScope scope(thread);
  jthread self = jvmti::reference_to(thread, thread.thread_object);
  const char* transport = "";
  const char* address = nullptr;
  jboolean is_first = JNI_FALSE;
  const jvmti::AgentScope in_agent(thread);
  const auto start = reinterpret_cast<Start>(found.front());
  if (const char* error = start(env_of(thread), self, &transport, &address, &is_first)) {
    return fmt::format("{}\n", error);
  }
  return fmt::format("Debugging {}.\nTransport : {}\nAddress : {}\n",
                     is_first != JNI_FALSE ? "has been started" : "is already active", transport,
                     address == nullptr ? "any" : address);
}

void forget_unloaded_for_agents() {
  jvmti::forget_dead_watches();
  jvmti::forget_dead_transformations();
}

void ask_agents_to_dump(Thread& thread) {
  jvmti::for_each_listener(&thread, JVMTI_EVENT_DATA_DUMP_REQUEST, [&](Environment& env) {
    const jvmti::AgentScope in_agent(thread);
    env.callbacks.DataDumpRequest(&env);
  });
}

jint create_agent_environment(void** env, jint version) {
  if (!is_supported_version(version)) return JNI_EVERSION;
  const bool is_attached = Thread::current() != nullptr;
  if (jvmti::phase != JVMTI_PHASE_ONLOAD && !is_attached) return JNI_EDETACHED;
  *env = static_cast<jvmtiEnv*>(&jvmti::add_environment());
  jvmti::start_listening();
  return JNI_OK;
}

}  // namespace bromo
