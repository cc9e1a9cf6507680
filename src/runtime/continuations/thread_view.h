// A stand-in Thread, so that whatever reads a stopped thread's frames and locks can read those of a
// virtual thread that is not mounted, or of a carrier without the virtual thread on top of it.
#pragma once

#include <cstdint>
#include <vector>

#include "threads/mount.h"

namespace bromo {

// The collector does not know of it, so its references are good until the next safepoint.
class ThreadView {
 public:
  // The part of a stopped thread that lies outside one of its mounts.
  explicit ThreadView(const Mount& mount);
  // A copy of the frozen frames of a continuation, and of its parents up to the one of `scope`,
  // which may be null. Nothing may resume them meanwhile. One that is running counts as empty.
  ThreadView(Handle<> innermost, Handle<> scope);
  // The same for all the continuations of a virtual thread.
  explicit ThreadView(Handle<> virtual_thread);

  Thread& thread() { return thread_; }
  // Copies the frozen frames again, to the same addresses, which renews their references.
  void refresh();

 private:
  std::vector<Object*> continuations() const;
  Address copy_frames(Object* continuation, Address callee_fp, uint32_t outer_lock_count);

  Thread thread_;
  Handle<> innermost_, scope_;
  std::vector<uint64_t> stack_;
};

// The thread that has the virtual thread's frames on its stack, or null. The world must be stopped.
Thread* carrier_of(Object* virtual_thread);

}  // namespace bromo
