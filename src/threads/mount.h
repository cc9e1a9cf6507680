// A continuation that is running on a thread. See docs/virtual-threads.md.
//
// The Mount lies in the entry frame of Continuation.enterSpecial, and the continuation's frames lie
// below it. The outermost of them may still be frozen, and then their place is kept free:
//
//   the carrier's frames
//   the entry frame, which ends in the Mount
//   a gap of `frozen_size` bytes
//   the thawed frames, of which the outermost returns to Stubs::return_to_mount
#pragma once

#include <cstddef>
#include <cstdint>

#include "arch/frame_layout.h"
#include "threads/thread.h"

namespace bromo {

struct Mount {
  // From the entry frame's frame pointer.
  static constexpr int frame_offset() {
    return frame_layout::kPreviousExitFrame - static_cast<int>(sizeof(Mount));
  }

  Address fp() const { return address_of(this) - frame_offset(); }
  // The lowest address of the gap, and so the stack pointer of the frame to thaw next.
  Address gap_start() const { return address_of(this) - frozen_size; }

  Thread* carrier;
  Mount* outer;
  Object* continuation;
  Object* virtual_thread;  // Null unless it is one that has started and not yet ended.
  size_t frozen_size;
  // What the carrier had when the continuation was entered.
  Object** handle_top;
  uint64_t pin_count;
  uint32_t lock_count;

  uint16_t frames_per_thaw;
  bool is_virtual_thread;
};

// Null unless the thread is carrying a virtual thread.
inline Mount* virtual_thread_mount(const Thread& thread) {
  Mount* mount = thread.mount;
  while (mount != nullptr && !mount->is_virtual_thread) mount = mount->outer;
  return mount;
}

// Fills the low end of the gap with at least one frame. The carrier must be the caller, or stopped.
// Reaches no safepoint. `runtime` sets it.
inline constinit void (*thaw_more_frames)(Mount& mount) = nullptr;

}  // namespace bromo
