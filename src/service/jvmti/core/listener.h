// Turns what the VM reports through threads/agent_events.h into JVMTI's events.
#pragma once

namespace bromo::jvmti {

void start_listening();

}  // namespace bromo::jvmti
