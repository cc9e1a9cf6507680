// Counts the Java threads, and knows which of them are not ready to be seen.
#pragma once

#include <cstdint>

#include "threads/thread.h"

namespace bromo::census {

void thread_started(const Thread& thread);
void thread_ended(const Thread& thread);
// Until no thread but the caller keeps the VM alive.
void wait_for_other_user_threads(Thread& thread);

// A thread that attaches runs the constructor of its own java.lang.Thread. Until that has ended the
// object may have no id, name or group, so other Java code must not be given it.
class Attaching {
 public:
  explicit Attaching(const Thread& thread);
  ~Attaching();
  Attaching(const Attaching&) = delete;
  Attaching& operator=(const Attaching&) = delete;

 private:
  const Thread& thread_;
};
bool is_attaching(const Thread& thread);

struct ThreadCounts {
  uint64_t live, daemon, peak, started;
};
ThreadCounts thread_counts();
void reset_peak_thread_count();

}  // namespace bromo::census
