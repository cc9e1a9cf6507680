// The signals that Java code handles, through jdk.internal.misc.Signal.
#pragma once

#include "threads/thread.h"

namespace bromo {

// Starts the thread that runs the handlers, and `on_quit` for SIGQUIT.
Result<void> start_signal_dispatcher(Thread& thread, void (*on_quit)(Thread&));

}  // namespace bromo
