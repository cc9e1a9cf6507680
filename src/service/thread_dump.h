// The thread dump that SIGQUIT asks for, in the format that dump analysers read.
#pragma once

#include <string>

#include "threads/thread.h"

namespace bromo {

// Runs no Java code and allocates nothing in the heap. Listing the java.util.concurrent locks that
// each thread owns takes a walk of the heap.
std::string thread_dump(Thread& thread, bool with_synchronizers);

// Writes it to standard output.
void print_thread_dump(Thread& thread);

}  // namespace bromo
