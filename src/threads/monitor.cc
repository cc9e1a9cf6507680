// Of a thread's entries for one object exactly one lacks kReentered, and removing that one releases
// the lock. It is the first in the JNI list if there is any, or else the lowest on the lock stack,
// so that generated code can always pop the top of the stack without looking further. The exception
// is an object of a reserved class, whose entries may all have it: see lock_reservation.h.
#include "threads/monitor.h"

#include <algorithm>
#include <span>

#include "threads/agent_events.h"
#include "threads/lock_reservation.h"
#include "threads/lock_word.h"

namespace bromo {

int32_t identity_hash(Thread& thread, Object* object) {
  uint64_t bits = object->header().load(std::memory_order_relaxed);
  while (header::hash_of(bits) == 0) {
    // Marsaglia, "Xorshift RNGs" (2003).
    thread.hash_state ^= thread.hash_state << 13;
    thread.hash_state ^= thread.hash_state >> 17;
    thread.hash_state ^= thread.hash_state << 5;
    uint64_t hashed =
        bits | ((uint64_t{thread.hash_state} << header::kHashShift) & header::kHashMask);
    if (object->header().compare_exchange_weak(bits, hashed)) bits = hashed;
  }
  return header::hash_of(bits);
}

// Never zero, as a xorshift generator needs.
void seed_identity_hashes(Thread& thread) {
  static std::atomic<uint32_t> count = 0;
  constexpr uint32_t kGoldenRatio = 0x9e3779b9;
  thread.hash_state = (++count * kGoldenRatio) | 1;
}

namespace monitor {
namespace {

constexpr uint32_t kFirstLockCapacity = 15;

std::span<Address> lock_stack(const Thread& thread) { return {thread.locks, thread.lock_count}; }

template <typename Entry>
Entry* find_last(std::span<Entry> entries, const Object* object) {
  for (size_t i = entries.size(); i-- > 0;) {
    if (locked_object(entries[i]) == object) return &entries[i];
  }
  return nullptr;
}

// Restores the invariant after a change to the JNI list. False if no entry is left.
bool choose_owning_entry(Thread& thread, const Object* object) {
  bool found = false;
  for (std::span<Address> entries : {std::span(thread.jni_locks), lock_stack(thread)}) {
    for (Address& entry : entries) {
      if (locked_object(entry) != object) continue;
      entry = address_of(object) | (found ? kReentered : 0);
      found = true;
    }
  }
  return found;
}

bool exit_from_jni(Thread& thread, Object* object) {
  Address* entry = find_last(std::span(thread.jni_locks), object);
  if (entry == nullptr) return false;
  thread.jni_locks.erase(thread.jni_locks.begin() + (entry - thread.jni_locks.data()));
  if (!choose_owning_entry(thread, object)) lock_word::release(object);
  return true;
}

}  // namespace

Object* locked_object(Address lock_entry) { return pointer_at<Object>(lock_entry & ~kReentered); }

bool is_held(const Thread& thread, const Object* object) {
  return find_last(lock_stack(thread), object) != nullptr ||
         find_last(std::span(thread.jni_locks), object) != nullptr;
}

void take_up_lock(Thread& thread, Object* object) {
  object->header().fetch_or(header::kLocked);
  choose_owning_entry(thread, object);
}

void push_lock_entry(Thread& thread, Address entry) {
  if (thread.lock_count == thread.lock_capacity) {
    thread.lock_capacity = std::max(kFirstLockCapacity, thread.lock_capacity * 2);
    Address* grown = new Address[thread.lock_capacity + 1]() + 1;  // With a null word below.
    std::ranges::copy(lock_stack(thread), grown);
    if (thread.locks != nullptr) delete[] (thread.locks - 1);
    thread.locks = grown;
  }
  thread.locks[thread.lock_count++] = entry;
}

bool try_enter(Thread& thread, Object* object) {
  lock_reservation::cancel(thread, *object->cls());
  bool is_reentry = is_held(thread, object);
  if (!is_reentry && !lock_word::spin_to_acquire(object)) return false;
  push_lock_entry(thread, address_of(object) | (is_reentry ? kReentered : 0));
  return true;
}

void enter(Thread& thread, Handle<> object, Origin origin) {
  if (origin == Origin::kBytecode && lock_reservation::is_held_by(thread, *object->cls())) {
    return push_lock_entry(thread, address_of(object.get()) | kReentered);
  }
  lock_reservation::cancel(thread, *object->cls());
  bool is_reentry = false;
  bool has_contended = false;
  if (!lock_word::try_acquire(object.get())) {
    is_reentry = is_held(thread, object.get());
    has_contended = !is_reentry;
    if (has_contended && agent_events != nullptr) agent_events->monitor_contended(thread, object);
    if (has_contended) lock_word::acquire(thread, object);
  }
  Address entry = address_of(object.get()) | (is_reentry ? kReentered : 0);
  if (origin == Origin::kBytecode) {
    push_lock_entry(thread, entry);
  } else {
    thread.jni_locks.push_back(entry);
    if (is_reentry) choose_owning_entry(thread, object.get());
  }
  if (has_contended && agent_events != nullptr) agent_events->monitor_entered(thread, object);
}

bool exit(Thread& thread, Object* object, Origin origin) {
  if (origin == Origin::kJni) return exit_from_jni(thread, object);
  Address* entry = find_last(lock_stack(thread), object);
  if (entry == nullptr) return false;
  bool is_last = (*entry & kReentered) == 0;
  std::copy(entry + 1, thread.locks + thread.lock_count--, entry);
  if (is_last) lock_word::release(object);
  return true;
}

void exit_down_to(Thread& thread, uint32_t lock_count) {
  while (thread.lock_count > lock_count) exit(thread, locked_object(lock_stack(thread).back()));
}

void exit_all(Thread& thread) {
  exit_down_to(thread, 0);
  while (!thread.jni_locks.empty()) exit_from_jni(thread, locked_object(thread.jni_locks.back()));
}

bool wait(Thread& thread, Handle<> object, os::Deadline deadline) {
  lock_reservation::cancel(thread, *object->cls());
  return lock_word::wait(thread, object, deadline);
}

void notify(Thread& thread, Object* object) { lock_word::notify(object, false); }
void notify_all(Thread& thread, Object* object) { lock_word::notify(object, true); }

}  // namespace monitor
}  // namespace bromo
