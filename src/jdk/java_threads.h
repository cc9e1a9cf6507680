// The life of a Java thread: start, attach, interrupt, park and exit.
#pragma once

#include <cstdint>
#include <string_view>

#include "base/os.h"
#include "threads/thread.h"

namespace bromo {

// Gives the attached, running thread a java.lang.Thread. A null group means the main group, and an
// empty name a generated one.
Result<void> create_thread_object(Thread& thread, std::string_view name, Handle<> group,
                                  bool is_daemon);
// Reports an uncaught exception, runs Thread.exit, wakes joiners, then detaches and deletes
// `thread`.
void exit_java_thread(Thread& thread);

// Starts a daemon in the system group that runs C++ code, for example to dispatch signals.
Result<void> start_service_thread(Thread& thread, std::string_view name, void (*body)(Thread&));

// Unsafe.park and Unsafe.unpark.
void park(Thread& thread, bool is_absolute, int64_t time);
void unpark(Object* thread_object);

struct ThreadCounts {
  uint64_t live, daemon, peak, started;
};
ThreadCounts thread_counts();
void reset_peak_thread_count();

}  // namespace bromo
