// The compact stack trace in Throwable.backtrace, from which StackTraceElements are made on demand.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "model/method.h"
#include "threads/thread.h"

namespace bromo {

struct TraceEntry {
  Low<Method> method;
  Bci bci;
};

// Whether stack traces leave the method out.
bool is_hidden_frame(const Method& method);
// Whether the method only passes on a call that was made by reflection or a method handle.
// The search for a caller-sensitive method's caller goes past such frames.
bool is_intermediary(const Method& method);

// The visible frames of a thread that is the caller or stopped, innermost first.
std::vector<TraceEntry> capture_trace(const Thread& thread, size_t max_depth);

// A class of each storage that the trace's methods are in, but for those that are never unloaded.
// Their mirrors keep the whole trace valid.
std::vector<Class*> unloadable_classes_in(std::span<const TraceEntry> trace);

// Throwable.fillInStackTrace. Leaves the trace empty if memory is short.
void fill_in_backtrace(Thread& thread, Handle<> throwable);
std::vector<TraceEntry> read_backtrace(Object* throwable);
// The same in two steps. A backtrace may be null, and keeps its methods loaded.
Array* backtrace_of(Object* throwable);
std::vector<TraceEntry> entries_of(Array* backtrace);
// False if the frame that threw was hidden, so that the first entry does not describe it.
bool backtrace_starts_at_thrower(Object* throwable);

}  // namespace bromo
