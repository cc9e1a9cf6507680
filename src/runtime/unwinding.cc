#include "runtime/unwinding.h"

#include "code/stubs.h"
#include "loading/resolution.h"
#include "model/class.h"
#include "objects/exceptions.h"
#include "threads/agent_events.h"
#include "threads/monitor.h"

namespace bromo {
namespace {

// If that fails, its error takes the place of the pending exception.
Class* resolve_catch_type(Thread& thread, Method& method, const ExceptionHandler& handler) {
  HandleScope scope(thread);
  Handle<> exception = thread.take_exception();
  Result<Class*> type = resolve_class(thread, *method.holder, handler.catch_type);
  if (!type.ok()) return nullptr;
  thread.pending_exception = exception.get();
  return type.value();
}

CatchPoint enter_handler(const Frame& frame, Bci handler) {
  Method& method = frame.method();
  frame.at<const uint8_t*>(frame_layout::kBytecodePointer) =
      method.shape->code.data() + to_number(handler);
  Address empty_stack =
      frame.fp() + frame_layout::slot_offset(method.max_locals) + frame_layout::kSlotSize;
  return {stubs.resume_at_handler, empty_stack, frame.fp()};
}

// Really frees the stack of the frames that were passed, and throws again from this one.
CatchPoint throw_again(const Frame& frame) {
  return {stubs.unwind, address_of(&frame.return_address_slot()), frame.fp()};
}

std::optional<CatchPoint> find_interpreted_handler(Thread& thread, const Frame& frame,
                                                   bool is_innermost) {
  Method& method = frame.method();
  for (const ExceptionHandler& handler : method.shape->handlers) {
    if (!covers(handler, frame.bci())) continue;
    if (handler.catch_type == CpIndex{0}) return enter_handler(frame, handler.handler);
    Class* type = resolved_catch_type(method, handler);
    // Loading a class takes stack, and the exception may be a StackOverflowError.
    if (type == nullptr && !is_innermost) return throw_again(frame);
    if (type == nullptr) type = resolve_catch_type(thread, method, handler);
    if (type != nullptr && thread.pending_exception->cls()->is_subtype_of(*type)) {
      return enter_handler(frame, handler.handler);
    }
  }
  return std::nullopt;
}

// JVMS 6.5, athrow.
void release_monitors(Thread& thread, const Frame& frame) {
  auto at_entry = frame.at<uint32_t>(frame_layout::kLockCountAtEntry);
  uint32_t expected = at_entry + (frame.method().flags.is_synchronized() ? 1 : 0);
  bool is_balanced = thread.lock_count == expected || frame.kind() == CodeKind::kNative;
  monitor::exit_down_to(thread, at_entry);
  // The code that would have exited them may not have had the stack to run.
  if (is_balanced || is_pending(thread, Throwable::kStackOverflowError)) return;
  (void)raise(thread, Throwable::kIllegalMonitorState);
}

std::optional<CatchPoint> find_handler(Thread& thread, const Frame& frame, bool is_innermost) {
  switch (frame.kind()) {
    case CodeKind::kEntry:
      return CatchPoint{frame.pc(), frame.sp(), frame.fp()};
    case CodeKind::kCompiled:
      return find_compiled_handler(thread, frame);
    case CodeKind::kInterpreter:
      if (auto found = find_interpreted_handler(thread, frame, is_innermost)) return found;
      [[fallthrough]];
    default:
      release_monitors(thread, frame);
      return std::nullopt;
  }
}

}  // namespace

bool covers(const ExceptionHandler& handler, Bci bci) {
  return handler.start <= bci && bci < handler.end;
}

Class* resolved_catch_type(const Method& method, const ExceptionHandler& handler) {
  return method.holder->resolved[to_number(handler.catch_type)].load().as<Class>();
}

Object* unwind(Thread& thread, CatchPoint* point) {
  for (bool is_innermost = true;; is_innermost = false) {
    if (agent_events != nullptr) agent_events->unwinding(thread);
    Frame frame = Frame::top(thread);
    if (std::optional<CatchPoint> found = find_handler(thread, frame, is_innermost)) {
      *point = *found;
      bool stays_pending = frame.kind() == CodeKind::kEntry || found->pc == stubs.unwind;
      return stays_pending ? nullptr : std::exchange(thread.pending_exception, nullptr);
    }
    thread.exit_frame = frame.fp();  // From now on no stack walk sees the frame.
  }
}

}  // namespace bromo
