// Starting a java.lang.Thread.
#pragma once

#include "threads/thread.h"

namespace bromo {

// Thread.start.
Result<void> start_java_thread(Thread& thread, Handle<> thread_object);

// Makes the system and main thread groups, and the main thread's object.
Result<void> create_main_thread(Thread& thread);

}  // namespace bromo
