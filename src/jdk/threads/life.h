// How a Java thread begins and ends, whether Java, native code or the VM starts it.
#pragma once

#include <cstdint>
#include <string_view>

#include "threads/thread.h"

namespace bromo {

// Makes the system and main thread groups, and the main thread's object.
Result<void> create_main_thread(Thread& thread);
Object* system_thread_group();

// Gives the attached, running thread a java.lang.Thread. A null group means the main group, and an
// empty name a generated one.
Result<void> create_thread_object(Thread& thread, std::string_view name, Handle<> group,
                                  bool is_daemon);

// Thread.start.
Result<void> start_java_thread(Thread& thread, Handle<> thread_object);
// Thread.stop on a thread that has not started, which will then end without running.
void stop_before_start(Object* thread_object);

// Starts a daemon that runs `body` instead of its `run` method.
Result<void> start_daemon(Thread& thread, Handle<> thread_object, int32_t priority,
                          void (*body)(Thread&));
// The same for a new one in the system group, for example to dispatch signals.
Result<void> start_service_thread(Thread& thread, std::string_view name, void (*body)(Thread&));

// Reports an uncaught exception, runs Thread.exit, wakes joiners, then detaches and deletes
// `thread`.
void exit_java_thread(Thread& thread);

}  // namespace bromo
