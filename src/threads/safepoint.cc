// A pause is a handshake on two words per thread. The requester writes `poll_limit` and then reads
// `state`; a thread that wants to run writes `state` and then reads `poll_limit`. Both writes are
// full fences, so at least one side sees the other's. pause_fence.h says who pays for the thread's.
//
// The requester holds the list's lock for the whole pause, which also orders pauses.
#include "threads/safepoint.h"

#include <algorithm>
#include <memory>
#include <vector>

#include "base/log.h"
#include "base/native_memory.h"
#include "base/os.h"
#include "threads/pause_fence.h"
#include "threads/pause_streak.h"
#include "threads/thread_list.h"

namespace bromo {
namespace {

constexpr int kSpinsBeforeSleeping = 200;
// Entering native code wakes nobody, to keep it cheap, so the requester looks again this often.
constexpr int64_t kRecheckNanos = 50'000;
constexpr size_t kVmThreadStackSize = 8 * kMB;

std::mutex list_mutex;
std::vector<Thread*> attached;
std::atomic<uint32_t> pauses_ended = 0;  // Advances only once the threads are free to run.
uint32_t pause_number = 0;
PauseStreak streak;  // Guarded by the list's lock.
std::atomic<uint32_t> held_up_threads = 0;

// Counts a thread, for the length of its scope, as one that a pause keeps from running.
struct HeldUp {
  HeldUp() { held_up_threads++; }
  ~HeldUp() { held_up_threads--; }
};

std::unique_lock<std::mutex> lock_list(Thread& thread) {
  HeldUp held_up;
  return lock_safely(thread, list_mutex);
}

void sleep_until(Thread& thread, os::Deadline deadline) {
  SafeScope safe(thread);
  std::atomic<uint32_t> never_woken = 0;
  while (os::futex_wait(never_woken, 0, deadline)) continue;
}

// Threads must be able to attach and detach during a break, so it is spent without the lock.
std::unique_lock<std::mutex> lock_list_for_pause(Thread& requester) {
  while (true) {
    auto lock = lock_list(requester);
    os::Deadline end_of_break = streak.end_of_break(os::monotonic_nanos());
    if (!end_of_break) return lock;
    lock.unlock();
    sleep_until(requester, end_of_break);
  }
}

std::atomic<uint32_t>& state_word(Thread& thread) {
  return reinterpret_cast<std::atomic<uint32_t>&>(thread.state);
}

void wait_until_safe(Thread& thread) {
  for (int spins = 0; thread.state.load() != ThreadState::kSafe; spins++) {
    if (spins < kSpinsBeforeSleeping) {
      os::spin_pause();
    } else {
      os::futex_wait(state_word(thread), to_number(ThreadState::kRunning),
                     os::deadline_after(kRecheckNanos));
    }
  }
}

struct VmThreadStart {
  const char* name;
  std::function<void(Thread&)> body;
};

void* run_vm_thread(void* argument) {
  std::unique_ptr<VmThreadStart> start(static_cast<VmThreadStart*>(argument));
  os::name_current_thread(start->name);
  auto thread = std::make_unique<Thread>();
  if (!thread->attach()) exit_for_native_memory();
  start->body(*thread);
  thread->detach();
  return nullptr;
}

}  // namespace

void thread_list::add(Thread& thread) {
  HeldUp held_up;
  std::lock_guard lock(list_mutex);
  attached.push_back(&thread);
  thread.state = ThreadState::kRunning;
  thread_hooks.attached(thread);
}

void thread_list::remove(Thread& thread) {
  auto lock = lock_list(thread);
  thread_hooks.detaching(thread);
  std::erase(attached, &thread);
  thread.state = ThreadState::kSafe;
}

void Thread::become_safe() {
  BROMO_ASSERT(no_safepoint_depth == 0);
  BROMO_ASSERT(state.load() == ThreadState::kRunning);
  state.store(ThreadState::kSafe, std::memory_order_release);
  if (is_stop_requested()) [[unlikely]]
    os::futex_wake(state_word(*this));
}

void Thread::become_running() {
  if (pause_fence::is_left_to_pauses) {
    state.store(ThreadState::kRunning, std::memory_order_relaxed);
    std::atomic_signal_fence(std::memory_order_seq_cst);
  } else {
    state.exchange(ThreadState::kRunning);
    pause_fence::count_fence();
  }
  if (is_stop_requested()) [[unlikely]]
    wait_for_safepoint_end();
}

void Thread::wait_for_safepoint_end() {
  HeldUp held_up;
  do {
    uint32_t ended = pauses_ended.load();
    become_safe();
    if (is_stop_requested()) os::futex_wait(pauses_ended, ended);
    state.exchange(ThreadState::kRunning);
  } while (is_stop_requested());
}

WorldStopped::WorldStopped(Thread& requester) : requester_(requester) {
  lock_list_for_pause(requester).release();
  int64_t start = os::monotonic_nanos();
  streak.begin_pause(start);
  for (Thread* thread : attached) {
    if (thread != &requester) thread->poll_limit.store(Thread::kStopRequested);
  }
  pause_fence::fence_threads();
  for (Thread* thread : attached) {
    if (thread != &requester) wait_until_safe(*thread);
  }
  if (is_logged(LogTag::kSafepoint)) {
    log(LogTag::kSafepoint, "Reaching safepoint: {} ns", os::monotonic_nanos() - start);
  }
}

WorldStopped::~WorldStopped() {
  pause_number++;
  bool has_held_up_threads = held_up_threads != 0;
  for (Thread* thread : attached) thread->poll_limit.store(thread->resting_poll_limit());
  pauses_ended++;
  os::futex_wake(pauses_ended);
  streak.end_pause(os::monotonic_nanos(), has_held_up_threads);
  list_mutex.unlock();
}

std::span<Thread* const> WorldStopped::threads() const { return attached; }

uint32_t pause_count() { return pause_number; }

void wait_while_suspended(Thread& thread) {
  while (thread.is_suspended) {
    SafeScope safe(thread);
    thread.wake_up.park();
  }
}

void for_each_thread(Thread& current, FunctionRef<void(Thread&)> visit) {
  auto lock = lock_list(current);
  for (Thread* thread : attached) visit(*thread);
}

bool start_vm_thread(const char* name, std::function<void(Thread&)> body) {
  auto* start = new VmThreadStart{name, std::move(body)};
  if (os::start_thread(kVmThreadStackSize, run_vm_thread, start)) return true;
  delete start;
  return false;
}

std::unique_lock<std::mutex> lock_safely(Thread& thread, std::mutex& mutex) {
  BROMO_ASSERT(thread.no_safepoint_depth == 0);
  std::unique_lock lock(mutex, std::try_to_lock);
  if (!lock.owns_lock()) {
    SafeScope safe(thread);
    lock.lock();
  }
  return lock;
}

void wait_safely(Thread& thread, std::condition_variable& condition,
                 std::unique_lock<std::mutex>& lock) {
  SafeScope safe(thread);
  condition.wait(lock);
}

}  // namespace bromo
