// Starting a java.lang.Thread.
#pragma once

#include "threads/thread.h"

namespace bromo {

// Thread.start.
Result<void> start_java_thread(Thread& thread, Handle<> thread_object);

// Starts a daemon that runs `body` instead of its `run` method.
Result<void> start_daemon(Thread& thread, Handle<> thread_object, int32_t priority,
                          void (*body)(Thread&));

Object* system_thread_group();

// Makes the system and main thread groups, and the main thread's object.
Result<void> create_main_thread(Thread& thread);

// Thread.stop on a thread that has not started, which will then end without running.
void stop_before_start(Object* thread_object);

}  // namespace bromo
