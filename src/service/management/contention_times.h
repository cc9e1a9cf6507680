// How long threads have been blocked or waiting. It costs nothing until a program turns it on.
#pragma once

#include <cstdint>

#include "threads/thread.h"

namespace bromo::management {

struct ContentionTimes {
  int64_t blocked_millis = -1;
  int64_t waited_millis = -1;
};

bool is_contention_timed();
void set_contention_timed(Thread& thread, bool is_on);

// Both are -1 while timing is off.
ContentionTimes contention_times(int64_t thread_id);
// An id of 0 means every thread.
void reset_contention_times(int64_t thread_id);

}  // namespace bromo::management
