#include "threads/frame.h"

#include "classfile/descriptor.h"
#include "code/compiled_method.h"
#include "code/stubs.h"
#include "model/method_data.h"
#include "threads/mount.h"

namespace bromo {

Frame Frame::caller_of(Address callee_fp) {
  Frame frame;
  frame.callee_fp_ = callee_fp;
  frame.fp_ = *pointer_at<Address>(callee_fp + frame_layout::kCallerFp);
  frame.pc_ = frame.return_address_slot();
  if (frame.pc_ == stubs.deoptimize_on_return) {
    frame.pc_ = frame.at<Address>(frame_layout::kOriginalReturnAddress);
  }
  frame.block_ = code_heap::find(frame.pc_);
  BROMO_ASSERT(frame.is_valid() && frame.kind() != CodeKind::kStub);
  return frame;
}

Frame Frame::top(const Thread& thread) {
  return thread.exit_frame == 0 ? Frame() : caller_of(thread.exit_frame);
}

Frame Frame::caller() const {
  if (kind() != CodeKind::kEntry) return caller_of(fp_);
  auto exit_frame = at<Address>(frame_layout::kPreviousExitFrame);
  return exit_frame == 0 ? Frame() : caller_of(exit_frame);
}

Mount* Frame::mount() const {
  return pc_ == stubs.return_to_mount ? &at<Mount>(Mount::frame_offset()) : nullptr;
}

Bci Frame::bci() const {
  if (kind() != CodeKind::kInterpreter) return Bci{0};
  return static_cast<Bci>(at<const uint8_t*>(frame_layout::kBytecodePointer) - method().code);
}

uint32_t Frame::slot_count() const {
  Address above_slots = fp_ + frame_layout::kFirstLocal + frame_layout::kSlotSize;
  return static_cast<uint32_t>((above_slots - sp()) / frame_layout::kSlotSize);
}

uint32_t Frame::own_slot_count() const {
  bool is_calling_java = pc_ == stubs.resume_after_invoke || pc_ == stubs.resume_after_long_invoke;
  return slot_count() - (is_calling_java ? at<uint32_t>(frame_layout::kCallArgumentSlots) : 0);
}

void Frame::for_each_reference(RootVisitor visit) const {
  switch (kind()) {
    case CodeKind::kInterpreter:
      return for_each_interpreter_reference(visit);
    case CodeKind::kNative:
      return for_each_argument_reference(visit);
    case CodeKind::kCompiled:
      return compiled().for_each_reference(pc_, fp_, callee_fp_, visit);
    case CodeKind::kEntry:
    case CodeKind::kStub:
      return;
  }
}

void Frame::for_each_interpreter_reference(RootVisitor visit) const {
  uint32_t own_slots = own_slot_count();
  method().data().reference_maps(method()).for_each_reference(bci(), [&](uint32_t index) {
    if (index < own_slots) visit(reinterpret_cast<Object**>(&slot(index)));
  });
}

void Frame::for_each_argument_reference(RootVisitor visit) const {
  uint32_t index = 0;
  if (!method().is_static()) visit(reinterpret_cast<Object**>(&slot(index++)));
  for (Parameters parameters(method().descriptor()); parameters.has_next();) {
    BasicType type = basic_type_of(parameters.next()[0]);
    if (type == BasicType::kReference) visit(reinterpret_cast<Object**>(&slot(index)));
    index += bromo::slot_count(type);
  }
}

JavaFrames::JavaFrames(Frame first, const Mount* last, bool thaws)
    : frame_(first), last_(last), thaws_(thaws) {
  enter_frame();
}

JavaFrames::JavaFrames(const Thread& thread) : JavaFrames(thread, virtual_thread_mount(thread)) {}

JavaFrames::JavaFrames(const Thread& thread, const Mount* last)
    : JavaFrames(Frame::top(thread), last, /*thaws=*/true) {}

JavaFrames JavaFrames::on_stack(const Thread& thread) {
  return {Frame::top(thread), nullptr, /*thaws=*/false};
}

void JavaFrames::next() {
  if (caller_scope_ != Scope::kNoCaller) return enter_scope(caller_scope_);
  frame_ = frame_.caller();
  enter_frame();
}

Frame JavaFrames::past_entry_frame() const {
  Mount* mount = frame_.mount();
  if (mount == nullptr || !thaws_) return frame_.caller();
  if (mount->frozen_size == 0) return mount == last_ ? Frame() : frame_.caller();
  thaw_more_frames(*mount);
  return Frame::caller_of(frame_.callee_fp());
}

void JavaFrames::enter_frame() {
  while (frame_.is_valid() && frame_.kind() == CodeKind::kEntry) frame_ = past_entry_frame();
  if (done()) return;
  if (frame_.kind() == CodeKind::kCompiled) {
    return enter_scope(frame_.compiled().innermost_scope_at(frame_.pc()));
  }
  method_ = &frame_.method();
  bci_ = frame_.bci();
  caller_scope_ = Scope::kNoCaller;
}

void JavaFrames::enter_scope(int32_t index) {
  Scope scope = frame_.compiled().scope(index);
  method_ = scope.method;
  bci_ = scope.bci;
  caller_scope_ = scope.caller;
}

}  // namespace bromo
