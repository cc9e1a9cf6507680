// The report on where the memory is, for `bromo explain` and for an uncaught OutOfMemoryError.
#pragma once

#include <string>

#include "threads/thread.h"

namespace bromo {

enum class ReportFormat : uint8_t { kText, kJson };

// With what has grown since the last call, and advice on tuning. Throws IllegalStateException if
// the machine has too little memory to spare.
Result<std::string> explain_memory(Thread& thread, ReportFormat format);

// If `exception` says that the heap or metaspace ran out, tells stderr why. Only once.
void explain_uncaught(Thread& thread, Handle<> exception);

}  // namespace bromo
