// Monitors (JLS 17.1, 17.2), without monitor objects.
//
// The header's `kLocked` bit is the lock. Its owner is the thread whose lock stack has the object:
// every entry pushes one word, the object's address, plus kReentered if the thread had it already.
// Threads that must wait queue in a table keyed by identity hash, and say so in the header, so an
// uncontended entry or exit is one atomic instruction, and nothing ever needs deflating.
#pragma once

#include <cstdint>

#include "base/os.h"
#include "threads/thread.h"

namespace bromo {

// Assigns it on first use.
int32_t identity_hash(Thread& thread, Object* object);

// Gives the thread the next of a fixed series of seeds. Only the program's own threads take one,
// and the main thread again after the boot, so hashes repeat whatever the VM did or had cached.
void seed_identity_hashes(Thread& thread);

namespace monitor {

inline constexpr Address kReentered = 1;

// JNI's locks are not nested with those of frames, so they are kept in a list of their own.
enum class Origin : uint8_t { kBytecode, kJni };

void enter(Thread& thread, Handle<> object, Origin origin = Origin::kBytecode);
// For a continuation. False if that would have to block. Never reaches a safepoint.
bool try_enter(Thread& thread, Object* object);
// Sets the header's lock for a stopped thread that holds the monitor by a reservation.
void take_up_lock(Thread& thread, Object* object);
// For a thread that holds the lock already.
void push_lock_entry(Thread& thread, Address entry);
// False if the thread does not hold the monitor from that origin. Never reaches a safepoint.
bool exit(Thread& thread, Object* object, Origin origin = Origin::kBytecode);
// Exits what the thread entered since its lock stack had this height.
void exit_down_to(Thread& thread, uint32_t lock_count);
// For a thread that is detaching.
void exit_all(Thread& thread);

// `thread` must be the caller, or stopped.
bool is_held(const Thread& thread, const Object* object);
Object* locked_object(Address lock_entry);

// These need the monitor held. `wait` returns whether it was notified, and ends on an interrupt
// too.
bool wait(Thread& thread, Handle<> object, os::Deadline deadline);
void notify(Thread& thread, Object* object);
void notify_all(Thread& thread, Object* object);

}  // namespace monitor
}  // namespace bromo
