// Agents: native libraries that watch and change the VM through JVMTI. `-javaagent` and the
// debugger are two such libraries of the JDK. docs/agents.md describes the design.
#pragma once

#include <jni.h>

#include <string>

#include "base/options.h"
#include "threads/thread.h"

namespace bromo {

// Runs Agent_OnLoad of those on the command line, before the VM is built. They may change the
// options. Returns an error for the user, or nothing.
std::string load_agents();
// Tells them that the VM has booted.
void start_agents(Thread& thread);

// Loads one into the running VM, and returns the result of its Agent_OnAttach.
Result<int32_t> attach_agent(Thread& thread, const AgentOption& agent);

// Tells a debugger that was loaded with `onjcmd=y` to listen. Returns text for the user.
std::string start_debugger(Thread& thread);

// Drops what refers to classes that are being unloaded.
void forget_unloaded_for_agents();

// For a quit signal.
void ask_agents_to_dump(Thread& thread);

// JavaVM's GetEnv, for a version of JVMTI.
jint create_agent_environment(void** env, jint version);

}  // namespace bromo
