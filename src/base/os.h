// What the VM asks of Linux: address space, futexes and clocks.
#pragma once

#include <atomic>
#include <cstdint>
#include <optional>
#include <string>

#include "base/bits.h"

namespace bromo::os {

enum class Access : uint8_t { kNone, kReadWrite, kReadWriteExecute };

// Maps zeroed pages, which cost nothing until they are touched. Returns 0 if the kernel refuses.
Address map(size_t size, Access access);
// As `map`, at exactly `start`. Fails if any of the range is taken.
bool map_at(Address start, size_t size, Access access);
// As `map`, at the lowest free multiple of `step` such that the range lies in [low, high).
Address map_between(Address low, Address high, size_t step, size_t size, Access access);
void unmap(Address start, size_t size);
bool protect(Address start, size_t size, Access access);
// Gives pages back to the kernel. They read as zero afterwards, or as the file that is mapped.
void discard(Address start, size_t size);

// Starts a detached thread. False if the system has no room for it.
bool start_thread(size_t stack_size, void* (*body)(void*), void* argument);

// For `top` and debuggers. The kernel keeps the first 15 bytes.
void name_current_thread(const std::string& name);

struct StackBounds {
  Address low = 0, high = 0;
};
// Of the calling thread, without its guard pages. Zero if memory is too short to find out.
StackBounds current_stack();

int64_t monotonic_nanos();
int64_t wall_clock_nanos();

// A time on the monotonic clock, in nanoseconds; empty means never.
using Deadline = std::optional<int64_t>;
// Saturates instead of overflowing.
Deadline deadline_after(int64_t nanos);

// Sleeps while `word` equals `expected`. May return early. False means that the deadline passed.
bool futex_wait(std::atomic<uint32_t>& word, uint32_t expected, Deadline deadline = {});
void futex_wake(std::atomic<uint32_t>& word, int count = INT32_MAX);

inline void spin_pause() { __builtin_ia32_pause(); }

}  // namespace bromo::os
