// Lets compiled code release a lock by a plain store, which halves the cost of a lock that no
// thread ever queues for. The release tests `atomic_mask`, clears kLocked, and tests kWasQueuedFor
// again.
//
// A processor may do that last test before others see the store, and the store may wipe out a
// kContended that was set in between. So the first thread to queue for an object marks it, and has
// the kernel fence all threads. A release that was under way is then either complete, or will see
// the mark and wake a contender. Later releases are atomic.
#pragma once

#include <atomic>
#include <cstdint>

#include "model/object.h"

namespace bromo::plain_release {

// A bit of the header, outside the byte that the store writes. It is never cleared.
inline constexpr uint64_t kWasQueuedFor = 1 << 9;

// A release is atomic if the header has any of these bits. Until the kernel's fence has been set
// up, kLocked is among them.
extern std::atomic<uint32_t> atomic_mask;

// Generated code counts its atomic releases down from here, and calls pause_fence::switch_soon at
// zero. So a short program does not wait for the kernel.
extern std::atomic<int32_t> releases_before_allowing;

// One or the other must come before a thread joins any of the object's queues.
void forbid_as_owner(Object* object);
void forbid_as_contender(Object* object);

}  // namespace bromo::plain_release
