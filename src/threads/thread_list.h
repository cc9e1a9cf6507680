// The attached threads. Private to this folder: others use threads/safepoint.h.
#pragma once

#include "threads/thread.h"

namespace bromo::thread_list {

// The thread is safe before this, and running after it.
void add(Thread& thread);
// The reverse.
void remove(Thread& thread);

}  // namespace bromo::thread_list
