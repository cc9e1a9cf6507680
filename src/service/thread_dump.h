// The thread dump that SIGQUIT asks for, in the format that dump analysers read.
#pragma once

#include <string>

#include "objects/backtrace.h"
#include "threads/thread.h"

namespace bromo {

// "java.lang.Thread.run(java.base@17/Thread.java:840)"
std::string describe_position(TraceEntry entry);
// "WAITING (parking)"
std::string_view state_name(ThreadStatus status);

// Runs no Java code and allocates nothing in the heap. Listing the java.util.concurrent locks that
// each thread owns takes a walk of the heap.
std::string thread_dump(Thread& thread, bool with_synchronizers);

// Writes it to standard output.
void print_thread_dump(Thread& thread);

}  // namespace bromo
