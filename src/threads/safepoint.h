// Stopping the world. There is no VM thread: whoever needs a pause does its work itself.
#pragma once

#include <condition_variable>
#include <cstdint>
#include <functional>
#include <mutex>
#include <span>

#include "base/function_ref.h"
#include "threads/thread.h"

namespace bromo {

// While one exists, every other thread is safe, and none attaches or detaches. Making one is a
// safepoint for the caller, which must be running: another pause may come first.
class WorldStopped {
 public:
  explicit WorldStopped(Thread& requester);
  ~WorldStopped();
  WorldStopped(const WorldStopped&) = delete;
  WorldStopped& operator=(const WorldStopped&) = delete;

  Thread& requester() const { return requester_; }
  std::span<Thread* const> threads() const;

 private:
  Thread& requester_;
};

// While this stays the same, no object moves and no code is freed. The caller must be running.
uint32_t pause_count();

// Of the caller. See Thread::is_suspended.
void wait_while_suspended(Thread& thread);

// Visits the attached threads without stopping them. `visit` must not reach a safepoint.
void for_each_thread(Thread& current, FunctionRef<void(Thread&)> visit);

// Starts a thread of the VM's own, attached and running, with no java.lang.Thread.
bool start_vm_thread(const char* name, std::function<void(Thread&)> body);

// A plain std::mutex suits a lock that is never held across a safepoint. For one that is, take it
// with this, and never during a pause: its holder may be waiting for the pause to end.
std::unique_lock<std::mutex> lock_safely(Thread& thread, std::mutex& mutex);
// Waits on a condition of such a lock.
void wait_safely(Thread& thread, std::condition_variable& condition,
                 std::unique_lock<std::mutex>& lock);

}  // namespace bromo
