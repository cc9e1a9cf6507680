// The stack walk. The thread must be the caller, or stopped.
#pragma once

#include <cstdint>

#include "arch/frame_layout.h"
#include "code/code_heap.h"
#include "model/method.h"
#include "threads/thread.h"

namespace bromo {

// A physical frame, suspended in a call: interpreted, native, compiled, or an entry frame.
class Frame {
 public:
  Frame() = default;
  // The frame that called the one at `callee_fp`.
  static Frame caller_of(Address callee_fp);
  // The innermost frame, which is not valid if the thread has none.
  static Frame top(const Thread& thread);

  bool is_valid() const { return block_ != nullptr; }
  // Null unless this is the entry frame of a continuation.
  Mount* mount() const;
  // Past an entry frame, this skips the C++ frames, to the Java frame that called out before.
  // It also skips the frames of a continuation that are still frozen.
  Frame caller() const;

  CodeKind kind() const { return block_->kind; }
  CompiledMethod& compiled() const { return *block_->compiled; }
  Address pc() const { return pc_; }  // The original one, even if marked for deoptimisation.
  Address fp() const { return fp_; }
  Address sp() const { return callee_fp_ + frame_layout::kCallerSp; }
  Address callee_fp() const { return callee_fp_; }
  Address& return_address_slot() const {
    return *pointer_at<Address>(callee_fp_ + frame_layout::kReturnAddress);
  }
  bool is_marked_for_deoptimization() const { return return_address_slot() != pc_; }

  template <typename T>
  T& at(int offset) const {
    return *pointer_at<T>(fp_ + offset);
  }

  // Interpreted and native frames only.
  Method& method() const { return *at<Low<Method>>(frame_layout::kMethod); }
  Bci bci() const;
  uint32_t slot_count() const;  // Locals and the operand stack.
  // Of an interpreted frame: the same without the arguments of a call, which are the callee's.
  uint32_t own_slot_count() const;
  uint64_t& slot(uint32_t index) const { return at<uint64_t>(frame_layout::slot_offset(index)); }

  void for_each_reference(RootVisitor visit) const;

 private:
  void for_each_interpreter_reference(RootVisitor visit) const;
  void for_each_argument_reference(RootVisitor visit) const;

  Address pc_ = 0;
  Address fp_ = 0;
  Address callee_fp_ = 0;
  const CodeBlock* block_ = nullptr;
};

// The activations of Java methods, innermost first, inlined ones included. It holds no reference,
// so it stays good across safepoints on the caller's own stack. It thaws frozen frames as it comes
// to them, so the caller must be running.
//
//   for (JavaFrames frames(thread); !frames.done(); frames.next()) use(frames.method());
class JavaFrames {
 public:
  // On a carrier, these are just the frames of its virtual thread.
  explicit JavaFrames(const Thread& thread);
  // Ends with the frames of the continuation `last`, or if that is null with the thread's.
  JavaFrames(const Thread& thread, const Mount* last);
  // All that lie on the thread's stack. Frozen ones are part of the heap, and stay there.
  static JavaFrames on_stack(const Thread& thread);

  bool done() const { return !frame_.is_valid(); }
  void next();

  Method& method() const { return *method_; }
  Bci bci() const { return bci_; }  // Zero in a native method.
  const Frame& frame() const { return frame_; }
  // Tells apart the activations of one compiled frame. See Scope::caller.
  int32_t caller_scope() const { return caller_scope_; }

 private:
  JavaFrames(Frame first, const Mount* last, bool thaws);
  Frame past_entry_frame() const;
  void enter_frame();
  void enter_scope(int32_t index);

  Frame frame_;
  const Mount* last_;
  bool thaws_;
  Method* method_ = nullptr;
  Bci bci_{};
  int32_t caller_scope_ = -1;
};

}  // namespace bromo
