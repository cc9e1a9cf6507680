// Turns the VM's compact stack traces into java.lang.StackTraceElements.
#pragma once

#include <span>

#include "objects/backtrace.h"
#include "threads/thread.h"

namespace bromo {

// A StackTraceElement[]. The caller keeps the entries' classes alive.
Result<Handle<Array>> new_trace_elements(Thread& thread, std::span<const TraceEntry> trace);

// Sets the fields of an existing element.
Result<void> describe_frame(Thread& thread, Handle<> element, TraceEntry entry);

}  // namespace bromo
