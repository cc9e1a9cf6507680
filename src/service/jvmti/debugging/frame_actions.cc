#include "service/jvmti/debugging/frame_actions.h"

#include "classfile/descriptor.h"
#include "classfile/instruction.h"
#include "code/stubs.h"
#include "service/jvmti/core/ids.h"
#include "service/jvmti/core/thread_state.h"
#include "service/jvmti/debugging/tracer.h"
#include "threads/monitor.h"

namespace bromo::jvmti {
namespace {

using namespace frame_layout;

// The interpreter reads it before the thread's next safepoint.
const Resumption* hand_over(const Resumption& resumption) {
  return &(ResumptionBuffer::of_current_thread().resumption = resumption);
}

const Resumption* return_from(Thread& thread, const Frame& frame, uint64_t result) {
  monitor::exit_down_to(thread, frame.at<uint32_t>(kLockCountAtEntry));
  return hand_over({.sp = frame.fp() + kCallerSp,
                    .fp = frame.at<Address>(kCallerFp),
                    .pc = frame.at<Address>(kReturnAddress),
                    .result = result});
}

const Resumption* return_early(Thread& thread, const Frame& frame, FrameValue result) {
  const EventValue value = result.is_reference
                               ? EventValue{.object = thread.handle(result.object())}
                               : EventValue{result.bits};
  report_exit(thread, value, false);
  return return_from(thread, frame, value.bits | address_of(value.object.get()));
}

// What the method has stored in its parameters stays. One that is no reference any more is null.
std::vector<FrameValue> current_arguments(const Thread& thread) {
  const JavaFrames frames(thread);
  const Method& method = frames.method();
  std::vector<FrameValue> values = read_frame_values(thread, frames).locals;
  values.resize(method.argument_slots);
  auto value = values.begin();
  const auto keep = [&](BasicType type) {
    if (value->is_reference != (type == BasicType::kReference)) *value = {};
    value += slot_count(type);
  };
  if (!method.is_static()) keep(BasicType::kReference);
  for (Parameters each(method.descriptor()); each.has_next();) keep(basic_type_of(each.next()[0]));
  return values;
}

const Resumption* pop(Thread& thread, const Frame& frame, const FrameAction& action) {
  state_of(thread).action = {FrameAction::Kind::kInvokeAgain, action.height - 1,
                             current_arguments(thread), action.invocation};
  forget_top_frame(thread);
  return return_from(thread, frame, 0);
}

const Resumption* invoke_again(const Frame& frame, const FrameAction& action) {
  const Method& method = frame.method();
  const Instruction invoke(method.shape->code.span(), action.invocation);
  const auto result_slots =
      static_cast<size_t>(slot_count(invoke.result_type(*method.holder->shape)));
  frame.at<const uint8_t*>(kBytecodePointer) = invoke.bytes();
  std::vector<uint64_t>& pushed_words = ResumptionBuffer::of_current_thread().words;
  pushed_words.clear();
  for (const FrameValue& argument : action.values) pushed_words.push_back(argument.bits);
  return hand_over({frame.sp() + result_slots * kSlotSize, pushed_words.data(), pushed_words.size(),
                    frame.fp(), stubs.resume_at_bytecode});
}

}  // namespace

const Resumption* carry_out_action(Thread& thread, const Frame& frame) {
  const FrameAction action = *std::exchange(state_of(thread).action, std::nullopt);
  if (action.height != height_of(JavaFrames(thread))) return nullptr;
  switch (action.kind) {
    case FrameAction::Kind::kReturn:
      return return_early(thread, frame, action.values.front());
    case FrameAction::Kind::kPop:
      return pop(thread, frame, action);
    case FrameAction::Kind::kInvokeAgain:
      return invoke_again(frame, action);
  }
  BROMO_UNREACHABLE();
}

}  // namespace bromo::jvmti
