// The signals that Java code handles, through jdk.internal.misc.Signal.
#pragma once

#include "threads/thread.h"

namespace bromo {

struct DispatcherTasks {
  void (*on_quit)(Thread&);  // For SIGQUIT.
  void (*after_start_up)();  // Once, after a time that a short program does not last.
};

// Starts the thread that runs the handlers.
Result<void> start_signal_dispatcher(Thread& thread, DispatcherTasks given);

// For a SIGBUS that a process sent, and no instruction caused. False if Java code has no handler.
bool handle_sent_bus_signal();

}  // namespace bromo
