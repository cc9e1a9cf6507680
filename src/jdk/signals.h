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

}  // namespace bromo
