// The lock in an object's header, and the queues of threads that wait for it. Which thread holds
// the lock, and how often, is the business of monitor.cc.
#pragma once

#include "base/os.h"
#include "threads/thread.h"

namespace bromo::lock_word {

inline bool try_acquire(Object* object) {
  return (object->header().fetch_or(header::kLocked) & header::kLocked) == 0;
}
void acquire(Thread& thread, Handle<> object);
void release(Object* object);
// The rest of `release`, for one that found kContended set.
void wake_contender(Object* object);

// Releases the lock, waits, and acquires it again. Says whether it was notified.
bool wait(Thread& thread, Handle<> object, os::Deadline deadline);
void notify(Object* object, bool all);

}  // namespace bromo::lock_word
