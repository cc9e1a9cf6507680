// What the rest of the VM calls in this layer.
#pragma once

#include "threads/thread.h"

namespace bromo {

// Before SIGQUIT is handled.
void prepare_for_tools();
// On the main thread, once the class library has booted.
Result<void> start_services(Thread& thread);

// SIGQUIT is a tool that wants to attach, or else a request for a thread dump.
void answer_quit_signal(Thread& thread);

// Removes this process's files from /tmp. Any thread may call it, attached or not.
void stop_services();

}  // namespace bromo
