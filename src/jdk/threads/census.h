// Counts the Java threads.
#pragma once

#include "threads/thread.h"

namespace bromo::census {

void thread_started(const Thread& thread);
void thread_ended(const Thread& thread);
// Until no thread but the caller keeps the VM alive.
void wait_for_other_user_threads(Thread& thread);

}  // namespace bromo::census
