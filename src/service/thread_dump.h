// The thread dump that SIGQUIT asks for, in the format that dump analysers read.
#pragma once

#include "threads/thread.h"

namespace bromo {

// Writes to standard output. Runs no Java code and allocates nothing in the heap.
void print_thread_dump(Thread& thread);

}  // namespace bromo
