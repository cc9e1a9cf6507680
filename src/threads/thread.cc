#include "threads/thread.h"

#include <pthread.h>
#include <signal.h>
#include <unistd.h>

#include <algorithm>
#include <mutex>

#include "arch/frame_layout.h"
#include "base/os.h"
#include "threads/frame.h"
#include "threads/monitor.h"
#include "threads/mount.h"
#include "threads/thread_list.h"

namespace bromo {

ThreadHooks thread_hooks;

namespace {

// Address space only: the pages that a thread never uses cost nothing.
constexpr size_t kHandleAreaSize = 32 * kMB;
// Each JNI wrapper on the stack takes one handle without checking for room.
constexpr size_t kUncheckedHandles = 64 * kKB;

// At the end of the handle area, so that a native stack overflow can still be reported.
constexpr size_t kSignalStackSize = 256 * kKB;

[[gnu::tls_model("initial-exec")]] thread_local Thread* current_thread = nullptr;

std::mutex pool_mutex;
std::vector<void*> deleted_threads;

stack_t signal_stack_in(Object** handle_area) {
  return {.ss_sp = pointer_at<void>(address_of(handle_area) + kHandleAreaSize - kSignalStackSize),
          .ss_size = kSignalStackSize};
}

// A thread that native code attaches may have a signal stack of its own, and keeps it.
void replace_signal_stack(const void* expected, const stack_t& replacement) {
  stack_t current{};
  sigaltstack(nullptr, &current);
  if (current.ss_sp == expected) sigaltstack(&replacement, nullptr);
}

void visit_lock(Address& entry, RootVisitor visit) {
  Object* object = monitor::locked_object(entry);
  visit(&object);
  entry = address_of(object) | (entry & monitor::kReentered);
}

}  // namespace

void* Thread::operator new(size_t size) {
  std::lock_guard lock(pool_mutex);
  if (deleted_threads.empty()) return ::operator new(size);
  void* memory = deleted_threads.back();
  deleted_threads.pop_back();
  return memory;
}

void Thread::operator delete(void* memory) {
  std::lock_guard lock(pool_mutex);
  deleted_threads.push_back(memory);
}

Thread::Thread() : hash_state(1) {}

Thread::~Thread() {
  delete agent_state;
  if (handle_base_ != nullptr) os::unmap(address_of(handle_base_), kHandleAreaSize);
  if (locks != nullptr) delete[] (locks - 1);
}

Thread* Thread::current() { return current_thread; }

bool Thread::attach() {
  os::StackBounds stack = os::current_stack();
  handle_base_ = pointer_at<Object*>(os::map(kHandleAreaSize, os::Access::kReadWrite));
  if (handle_base_ == nullptr || stack.high == 0) return false;
  handle_top = handle_base_;
  handle_end_ =
      handle_base_ + (kHandleAreaSize - kSignalStackSize) / sizeof(Object*) - kUncheckedHandles;
  replace_signal_stack(nullptr, signal_stack_in(handle_base_));
  stack_low_ = stack.low;
  stack_high_ = stack.high;
  set_stack_limit(normal_stack_limit());
  os_id = gettid();
  pthread = pthread_self();
  current_thread = this;
  thread_list::add(*this);
  return true;
}

void Thread::detach() {
  BROMO_ASSERT(lock_count == 0 && jni_locks.empty());
  thread_list::remove(*this);
  replace_signal_stack(signal_stack_in(handle_base_).ss_sp, {.ss_flags = SS_DISABLE});
  current_thread = nullptr;
}

Handle<> Thread::take_exception() { return handle(std::exchange(pending_exception, nullptr)); }

// A stack that the VM did not make, such as the launcher's, may be too small for the usual reserve.
Address Thread::normal_stack_limit() const {
  constexpr size_t kNeededToBoot = 64 * kKB, kLeastReserve = 72 * kKB;
  size_t size = stack_high_ - stack_low_;
  size_t spare = std::max(size, kNeededToBoot + kLeastReserve) - kNeededToBoot;
  return stack_low_ + std::min({frame_layout::kStackReserve, spare, size * 3 / 4});
}

void Thread::set_stack_limit(Address limit) {
  stack_limit = limit;
  update_poll_limit();
}

Address Thread::resting_poll_limit() const {
  bool needs_attention = asynchronous_exception != nullptr || is_suspended || has_skipped_access ||
                         stack_limit != normal_stack_limit();
  return needs_attention ? kAttentionRequested : stack_limit;
}

void Thread::update_poll_limit() {
  Address seen = poll_limit.load();
  if (seen != kStopRequested) poll_limit.compare_exchange_strong(seen, resting_poll_limit());
}

void Thread::for_each_root(RootVisitor visit) {
  auto visit_if_set = [&](Object** slot) {
    if (*slot != nullptr) visit(slot);
  };
  for (Object** slot : {&pending_exception, &thread_object, &current_thread_object,
                        &scoped_value_cache, &awaited_monitor, &asynchronous_exception}) {
    visit_if_set(slot);
  }
  for (Mount* each = mount; each != nullptr; each = each->outer) {
    visit(&each->continuation);
    visit_if_set(&each->virtual_thread);
  }
  for (Object** slot = handle_base_; slot < handle_top; slot++) visit_if_set(slot);
  for (Address& entry : std::span(locks, lock_count)) visit_lock(entry, visit);
  for (Address& entry : jni_locks) visit_lock(entry, visit);
  if (AgentState* state = agent_state) state->for_each_root(visit_if_set);
  for (Frame frame = Frame::top(*this); frame.is_valid(); frame = frame.caller()) {
    frame.for_each_reference(visit_if_set);
  }
}

void Thread::set_status(ThreadStatus new_status) {
  status.store(new_status, std::memory_order_relaxed);
  if (thread_object != nullptr) thread_hooks.publish_status(*this, new_status);
}

void Thread::fail_out_of_handles() {
  fatal("a thread has more than {} local references", kHandleAreaSize / sizeof(Object*));
}

}  // namespace bromo
