// A thread that may touch the heap: a Java thread, or one of the VM's own.
#pragma once

#include <atomic>
#include <cstdint>
#include <span>
#include <vector>

#include "base/check.h"
#include "base/result.h"
#include "model/root_table.h"
#include "threads/handle.h"
#include "threads/parker.h"

namespace bromo {

struct Mount;

enum class ThreadState : uint32_t {
  kRunning,  // In Java or VM code. The world cannot stop until it polls or becomes safe.
  kSafe,     // In native code or blocked. It does not touch the heap, and its stack can be walked.
};

// The values of java.lang.Thread.threadStatus.
enum class ThreadStatus : int32_t {
  kNew = 0,
  kTerminated = 2,
  kRunnable = 5,
  kSleeping = 0xe1,
  kWaiting = 0x191,
  kTimedWaiting = 0x1a1,
  kParked = 0x291,
  kTimedParked = 0x2a1,
  kBlocked = 0x401,
};

// The part that generated code reads, through kThreadRegister.
struct ThreadLocals {
  static constexpr uint16_t kNoToken = UINT16_MAX;

  const void* jni_functions = nullptr;  // First, so that the thread's address is its JNIEnv*.
  // A poll is `rsp <= poll_limit`. It equals `stack_limit` until someone wants the thread to stop.
  std::atomic<Address> poll_limit = 0;
  Address stack_limit = 0;
  // The thread-local allocation buffer. The memory between the two is already zero.
  Address allocation_top = 0;
  Address allocation_end = 0;
  Address card_base = 0;     // See gc/barrier.h.
  Address snapshot_top = 0;  // Likewise.
  // The frame of the stub through which Java code last called out. Zero if there is no Java frame.
  Address exit_frame = 0;
  Object* pending_exception = nullptr;
  Object* thread_object = nullptr;  // Null for the VM's own threads.
  Object** handle_top = nullptr;
  std::atomic<ThreadState> state = ThreadState::kSafe;
  // The lock stack. See threads/monitor.h.
  uint32_t lock_count = 0;
  uint32_t lock_capacity = 0;
  uint16_t reservation_token = kNoToken;  // See threads/lock_reservation.h.
  uint16_t locks_until_sample = UINT16_MAX;
  Address* locks = nullptr;
  // Zero, or where a traced thread's calls go instead of Method::entry. See runtime/stepping.h.
  Address call_diversion = 0;
  // What Thread.currentThread gives: `thread_object`, or a virtual thread that this one carries.
  Object* current_thread_object = nullptr;
  Object* scoped_value_cache = nullptr;
  Mount* mount = nullptr;  // Of the innermost continuation that is running.
  uint64_t pin_count = 0;  // Of that continuation: see Continuation.pin.
};

class Thread : public ThreadLocals {
 public:
  Thread();
  ~Thread();
  Thread(const Thread&) = delete;
  Thread& operator=(const Thread&) = delete;

  // A deleted Thread's memory only ever becomes another Thread, so a late wake-up does no harm.
  static void* operator new(size_t size);
  static void operator delete(void* memory);

  // Null on a thread that is not attached.
  static Thread* current();

  // Makes this the calling OS thread's Thread, and leaves it running. False if memory is short.
  bool attach();
  // The reverse. The thread must be running, and hold no monitor.
  void detach();

  // A handle that lasts until the enclosing HandleScope, builtin or native method ends.
  template <typename T>
  Handle<T> handle(T* object) {
    if (handle_top >= handle_end_) [[unlikely]]
      fail_out_of_handles();
    *handle_top = object;
    return Handle<T>(handle_top++);
  }
  bool owns_handle(Object* const* slot) const { return slot >= handle_base_ && slot < handle_top; }
  std::span<Object* const> handles() const { return {handle_base_, handle_top}; }
  size_t free_handles() const { return static_cast<size_t>(handle_end_ - handle_top); }
  bool is_on_stack(Address address) const { return address >= stack_low_ && address < stack_high_; }

  bool has_pending_exception() const { return pending_exception != nullptr; }
  Thrown rethrow(Handle<> exception) {
    pending_exception = exception.get();
    return {};
  }
  // Clears the pending exception.
  Handle<> take_exception();

  // Lets a requested safepoint happen. Long loops in the VM call this.
  void poll() {
    BROMO_ASSERT(no_safepoint_depth == 0);
    if (is_stop_requested()) [[unlikely]]
      wait_for_safepoint_end();
  }
  bool is_stop_requested() const { return poll_limit.load() == kStopRequested; }
  void become_safe();
  void become_running();

  // Moves the stack limit, for example to make room for throwing StackOverflowError.
  void set_stack_limit(Address limit);
  Address normal_stack_limit() const;
  // What `poll_limit` is while no pause is wanted.
  Address resting_poll_limit() const;
  // After a change to what that depends on. The thread must be the caller.
  void update_poll_limit();

  // Everything that the thread keeps alive, its frames included. It must be safe, or the caller.
  // Some slots are temporary copies, so `visit` must update a slot before it returns.
  void for_each_root(RootVisitor visit);

  // Also writes it to the thread object.
  void set_status(ThreadStatus new_status);

  static constexpr Address kStopRequested = ~Address{0};
  static constexpr Address kAttentionRequested = kStopRequested - 1;

  std::atomic<ThreadStatus> status = ThreadStatus::kRunnable;
  bool is_daemon = true;
  int32_t os_id = 0;
  uint64_t pthread = 0;
  uint64_t allocated_bytes = 0;  // With all of the current buffer. See heap::allocated_bytes.
  uint32_t allocation_buffer_size = 0;
  int no_safepoint_depth = 0;
  int critical_depth = 0;  // Open JNI critical sections.
  uint32_t hash_state = 0;

  // Thread.stop and Thread.suspend. They are set in a pause, and take effect at the next poll.
  Object* asynchronous_exception = nullptr;
  std::atomic<bool> is_suspended = false;
  bool has_skipped_access = false;  // After a bus error in compiled code. It counts as they do.

  Parker park_permit;  // For Unsafe.park.
  Parker wake_up;      // For monitors and sleep.

  // Monitors. See threads/monitor.h.
  std::vector<Address> jni_locks;
  Object* awaited_monitor = nullptr;  // What it is blocked on or waiting for, as `status` says.
  uint64_t blocked_count = 0;
  uint64_t waited_count = 0;

  // JNI's local references are handles. See jdk/jni/local_references.h.
  struct LocalFrame {
    Object** start;
    Address exit_frame;
  };
  std::vector<LocalFrame> local_frames;
  std::vector<Object**> deleted_locals;

  // What agents keep for the thread, which owns it. See service/jvmti.
  struct AgentState {
    virtual ~AgentState() = default;
    virtual void for_each_root(RootVisitor visit) = 0;
  };
  std::atomic<AgentState*> agent_state = nullptr;
  int linking_depth = 0;  // A debugger does not step through the Java code that linking runs.

  void* fault_recovery = nullptr;  // See runtime/unsafe_faults.h.

 private:
  [[noreturn]] static void fail_out_of_handles();
  void wait_for_safepoint_end();

  Object** handle_base_ = nullptr;
  Object** handle_end_ = nullptr;
  Address stack_low_ = 0;
  Address stack_high_ = 0;
};

// Frees the handles made during its life.
class HandleScope {
 public:
  explicit HandleScope(Thread& thread) : thread_(thread), top_(thread.handle_top) {}
  ~HandleScope() { thread_.handle_top = top_; }
  HandleScope(const HandleScope&) = delete;
  HandleScope& operator=(const HandleScope&) = delete;

  // Frees them now, and returns one handle that outlives the scope.
  template <typename T>
  Handle<T> escape(Handle<T> inner) {
    T* object = inner.get();
    thread_.handle_top = top_++;
    return thread_.handle(object);
  }

 private:
  Thread& thread_;
  Object** top_;
};

// Lets the world stop while a running thread blocks or does slow work that needs no heap.
class SafeScope {
 public:
  explicit SafeScope(Thread& thread) : thread_(thread) { thread.become_safe(); }
  ~SafeScope() { thread_.become_running(); }
  SafeScope(const SafeScope&) = delete;
  SafeScope& operator=(const SafeScope&) = delete;

 private:
  Thread& thread_;
};

// The reverse: gives a safe thread access to the heap.
class RunningScope {
 public:
  explicit RunningScope(Thread& thread) : thread_(thread) { thread.become_running(); }
  ~RunningScope() { thread_.become_safe(); }
  RunningScope(const RunningScope&) = delete;
  RunningScope& operator=(const RunningScope&) = delete;

 private:
  Thread& thread_;
};

// Marks code that holds plain Object pointers. Debug builds fail on a possible safepoint inside it.
class NoSafepoint {
 public:
  explicit NoSafepoint(Thread& thread) : thread_(thread) { thread.no_safepoint_depth++; }
  ~NoSafepoint() { thread_.no_safepoint_depth--; }
  NoSafepoint(const NoSafepoint&) = delete;
  NoSafepoint& operator=(const NoSafepoint&) = delete;

 private:
  Thread& thread_;
};

// What the layers above do for a thread. `vm` sets these before the first thread attaches.
struct ThreadHooks {
  void (*attached)(Thread&);   // While the world cannot stop.
  void (*detaching)(Thread&);  // Likewise.
  void (*publish_status)(Thread&, ThreadStatus);
  bool (*is_interrupted)(Thread&);
  Thrown (*raise_stack_overflow)(Thread&);
};
extern ThreadHooks thread_hooks;

}  // namespace bromo
