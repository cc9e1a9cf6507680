// The lock in an object's header, and the queues of threads that wait for it. Which thread holds
// the lock, and how often, is the business of monitor.cc.
#pragma once

#include "base/os.h"
#include "threads/thread.h"
#include "threads/wait_queues.h"

namespace bromo::lock_word {

inline bool try_acquire(Object* object) {
  return (object->header().fetch_or(header::kLocked) & header::kLocked) == 0;
}
bool spin_to_acquire(Object* object);
void acquire(Thread& thread, Handle<> object);
void release(Object* object);
// The rest of `release`, for one that found kContended set.
void wake_contender(Object* object);

// Releases the lock, waits, and acquires it again. Says whether it was notified.
bool wait(Thread& thread, Handle<> object, os::Deadline deadline);
void notify(Object* object, bool all);

// The steps of `acquire` and `wait`, for a virtual thread that unmounts instead of blocking. None
// reaches a safepoint, and the object must have its hash.

// False if the lock turned out to be free, and is now the caller's.
bool enqueue_unless_acquired(Waiter& waiter);
void enqueue_and_release(Waiter& waiter);
// For a waiter that runs again, for whatever reason. It must then acquire the lock or queue anew.
void withdraw(Waiter& waiter);

struct UnmountedWaiterHooks {
  void (*notified)(Object* virtual_thread);
  void (*wake)(Object* virtual_thread);
};
inline constinit UnmountedWaiterHooks unmounted_waiter_hooks{};

}  // namespace bromo::lock_word
