// Heap dumps in HPROF, the format that VisualVM and Eclipse MAT read.
#pragma once

#include <cstdint>
#include <string>

#include "threads/thread.h"

namespace bromo {

struct HeapDumpRequest {
  std::string path;
  bool only_live = true;  // Collect first.
  bool overwrite = false;
  int gzip_level = 0;  // None.
};

struct HeapDumpOutcome {
  int error = 0;     // An `errno`.
  std::string text;  // For the user, whether it worked or not.
};

// Zero for no text. Throws IllegalArgumentException.
Result<int> parse_gzip_level(Thread& thread, std::string_view text);

// Only its owner can read the file. Runs no Java code and allocates nothing in the heap.
HeapDumpOutcome dump_heap(Thread& thread, const HeapDumpRequest& request);

// Obeys -XX:+HeapDumpOnOutOfMemoryError, once.
void dump_heap_after_exhaustion(Thread& thread);

}  // namespace bromo
