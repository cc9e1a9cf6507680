#include "threads/lock_reservation.h"

#include <algorithm>
#include <bit>
#include <span>

#include "threads/agent_events.h"
#include "threads/monitor.h"
#include "threads/safepoint.h"

namespace bromo::lock_reservation {
namespace {

// Tokens are never reused, so a class may stay marked with that of a thread that has ended.
uint16_t last_token = Class::kUnreserved;
std::atomic<bool> is_abolished = false;

std::span<const Address> lock_stack(const Thread& thread) {
  return {thread.locks, thread.lock_count};
}

// At the 1st, 4th, 16th sample and so on, so that a class that threads share costs few pauses.
bool count_sample(Class& cls) {
  uint16_t samples = cls.lock_samples.load(std::memory_order_relaxed);
  if (samples == UINT16_MAX) return false;
  cls.lock_samples.store(++samples, std::memory_order_relaxed);
  return std::has_single_bit(samples) && std::countr_zero(samples) % 2 == 0;
}

// An agent hears of contention before the thread says what it awaits, and the world may stop there.
bool are_allowed() { return !is_abolished && agent_events == nullptr; }

bool has_instance(std::span<const Address> entries, const Class& cls) {
  return std::ranges::any_of(
      entries, [&](Address entry) { return monitor::locked_object(entry)->cls() == &cls; });
}

bool can_reserve(const WorldStopped& pause, const Class& cls) {
  auto objects = [&](const Thread* thread) {
    if (has_instance(thread->jni_locks, cls)) return true;
    if (thread->awaited_monitor != nullptr && thread->awaited_monitor->cls() == &cls) return true;
    return thread != &pause.requester() && has_instance(lock_stack(*thread), cls);
  };
  return are_allowed() && cls.lock_reservation == Class::kUnreserved &&
         std::ranges::none_of(pause.threads(), objects);
}

void reserve(Thread& thread, Class& cls) {
  WorldStopped pause(thread);
  if (!can_reserve(pause, cls)) return;
  if (thread.reservation_token == Thread::kNoToken) {
    if (last_token + 1 == Thread::kNoToken) return;
    thread.reservation_token = ++last_token;
  }
  cls.lock_reservation = thread.reservation_token;
}

// The thread keeps its reservations, but no longer relies on them for what it holds.
void lock_ordinarily(Thread& thread) {
  for (Address entry : lock_stack(thread)) {
    Object* object = monitor::locked_object(entry);
    if (is_held_by(thread, *object->cls())) monitor::take_up_lock(thread, object);
  }
}

}  // namespace

void sample(Thread& thread, Class& cls) {
  if (thread.locks_until_sample != 0) return;
  thread.locks_until_sample = UINT16_MAX;
  if (are_allowed() && count_sample(cls)) reserve(thread, cls);
}

void cancel(Thread& thread, Class& cls) {
  if (cls.lock_reservation == Class::kUnreserved) return;
  if (is_abolished) return cls.lock_reservation.store(Class::kUnreserved);
  WorldStopped pause(thread);
  for (Thread* owner : pause.threads()) {
    if (is_held_by(*owner, cls)) lock_ordinarily(*owner);
  }
  cls.lock_reservation = Class::kUnreserved;
}

void abolish(Thread& thread) {
  WorldStopped pause(thread);
  for (Thread* owner : pause.threads()) {
    lock_ordinarily(*owner);
    owner->reservation_token = Thread::kNoToken;
  }
  is_abolished = true;
}

}  // namespace bromo::lock_reservation
