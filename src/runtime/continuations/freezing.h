// Moves the frames of the innermost continuation to the heap. Only those that were thawed or made
// since it was entered are touched, so the cost does not depend on how deep the stack is.
#pragma once

#include "runtime/continuations/packing.h"
#include "runtime/continuations/pinning.h"

namespace bromo {

// The innermost frame is the caller of the thread's exit frame.
class Freezer {
 public:
  Freezer(Thread& thread, Suspension suspension, Waiter* waiter = nullptr)
      : thread_(thread), suspension_(suspension), waiter_(waiter) {}

  // Does all that can fail or reach a safepoint. Throws OutOfMemoryError.
  Result<Pin> prepare();
  // After that, with no safepoint between. The thread must then leave the mount.
  void commit();

 private:
  bool find_room();
  Result<bool> allocate();

  Thread& thread_;
  Suspension suspension_;
  Waiter* waiter_;
  StackChunk tail_{nullptr};  // Once it suits.
  Packer& packer_ = Packer::of_current_thread();
};

}  // namespace bromo
