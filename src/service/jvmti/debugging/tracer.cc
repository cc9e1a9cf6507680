#include "service/jvmti/debugging/tracer.h"

#include <algorithm>

#include "classfile/instruction.h"
#include "loading/resolution.h"
#include "objects/exceptions.h"
#include "runtime/stepping.h"
#include "service/jvmti/core/ids.h"
#include "service/jvmti/core/thread_state.h"
#include "service/jvmti/debugging/frame_actions.h"
#include "service/jvmti/debugging/watches.h"

namespace bromo::jvmti {
namespace {

using Callbacks = jvmtiEventCallbacks;

constexpr EventSet kFieldEvents =
    bit_of(JVMTI_EVENT_FIELD_ACCESS) | bit_of(JVMTI_EVENT_FIELD_MODIFICATION);

bool must_be_interpreted(const Thread& thread) {
  const ThreadState* state = find_state(thread);
  const EventSet relevant = has_field_watches() ? kTracedEvents : kTracedEvents & ~kFieldEvents;
  return (enabled_events(thread) & relevant) != 0 || (state != nullptr && state->action);
}

void apply_tracing(Thread& thread) {
  const bool is_interpreted = must_be_interpreted(thread);
  set_traced(thread, is_interpreted || thread.is_suspended);
  if (is_interpreted) deoptimize_all_frames(thread);
}

EventValue event_value(Thread& thread, BasicType type, uint64_t bits) {
  if (type == BasicType::kReference) return {.object = thread.handle(pointer_at<Object>(bits))};
  return {type == BasicType::kVoid ? 0 : bits};
}

// The value that lies under `depth` slots of the operand stack.
EventValue operand(Thread& thread, const Frame& frame, BasicType type, int depth = 0) {
  if (type == BasicType::kVoid) return {};
  return event_value(thread, type, frame.slot(frame.slot_count() - depth - slot_count(type)));
}

void apply_deferred_writes(Thread& thread, ThreadState& state, const Frame& frame) {
  if (std::ranges::count(state.writes, &frame.method(), &DeferredWrite::method) == 0) return;
  const int32_t height = height_of(JavaFrames(thread));
  std::erase_if(state.writes, [&](const DeferredWrite& write) {
    if (write.height != height) return false;
    frame.slot(write.slot) = write.value.bits;
    release_to_compiler(*write.method);
    return true;
  });
}

// Null if no watch names such a field, or if the instruction is about to fail.
Field* watched_field(Thread& thread, Method& method, const Instruction& access) {
  if (!is_field_name_watched(method.holder->shape->member_at(access.cp_index()).name))
    return nullptr;
  Field* field =
      link_field_instruction(thread, method, access.op(), access.cp_index()).value_or(nullptr);
  thread.pending_exception = nullptr;
  return field;
}

void report_field_access(Thread& thread, const Frame& frame, const Instruction& access) {
  Method& method = frame.method();
  Field* field = watched_field(thread, method, access);
  if (field == nullptr) return;
  const bool is_write = access.op() == Op::kPutfield || access.op() == Op::kPutstatic;
  const EventValue value = operand(thread, frame, is_write ? field->type : BasicType::kVoid);
  Handle<> object;
  if (!field->is_static()) {
    object = operand(thread, frame, BasicType::kReference, is_write ? slot_count(field->type) : 0)
                 .object;
    if (object.is_null()) return;
  }
  const jlocation location = location_of(method, access.bci());
  const jvmtiEvent event = is_write ? JVMTI_EVENT_FIELD_MODIFICATION : JVMTI_EVENT_FIELD_ACCESS;
  for_each_listener(&thread, event, [&](Environment& env) {
    if (!has_watch({.env = &env, .event = event, .field = field})) return;
    if (is_write) {
      post_to(env, thread, &Callbacks::FieldModification, id_of(method), location,
              field->holder.get(), object, id_of(*field), field->descriptor()[0], value);
    } else {
      post_to(env, thread, &Callbacks::FieldAccess, id_of(method), location, field->holder.get(),
              object, id_of(*field));
    }
  });
}

void report_arrival(Thread& thread, ThreadState& state, const Frame& frame) {
  Method& method = frame.method();
  const jlocation location = location_of(method, frame.bci());
  if (std::exchange(state.is_entering_method, false) && location == 0) {
    post(thread, JVMTI_EVENT_METHOD_ENTRY, &Callbacks::MethodEntry, id_of(method));
  }
  if (state.action) return;
  if (thread.linking_depth == 0 && is_wanted(thread, JVMTI_EVENT_SINGLE_STEP)) {
    post(thread, JVMTI_EVENT_SINGLE_STEP, &Callbacks::SingleStep, id_of(method), location);
  }
  if (state.action || !is_kept_interpreted(method)) return;
  for_each_listener(&thread, JVMTI_EVENT_BREAKPOINT, [&](Environment& env) {
    if (!has_watch({&env, JVMTI_EVENT_BREAKPOINT, &method, location})) return;
    post_to(env, thread, &Callbacks::Breakpoint, id_of(method), location);
  });
}

void report_instruction(Thread& thread, const Frame& frame) {
  const Method& method = frame.method();
  const Instruction instruction(method.shape->code.span(), frame.bci());
  if (instruction.is_field_access() && has_field_watches()) {
    report_field_access(thread, frame, instruction);
  } else if (is_between(instruction.op(), Op::kIreturn, Op::kReturn)) {
    report_exit(thread, operand(thread, frame, method.return_type), false);
  }
}

// Any event may suspend the thread, and leave it with a write or an action to carry out.
const Resumption* on_instruction(Thread& thread, const Frame& frame) {
  wait_while_suspended(thread);
  ThreadState& state = state_of(thread);
  apply_deferred_writes(thread, state, frame);
  if (!state.action) report_arrival(thread, state, frame);
  if (!state.action) report_instruction(thread, frame);
  if (state.action) {
    const Resumption* resumption = carry_out_action(thread, frame);
    set_traced(thread, must_be_interpreted(thread) || thread.is_suspended);
    return resumption;
  }
  (void)raise_asynchronous_exception(thread);
  return nullptr;
}

// The requests of frames that have ended. Returns who asked to hear of the one at `height`.
std::vector<Environment*> take_requests(ThreadState& state, int32_t height) {
  std::vector<Environment*> askers;
  const auto take = [&](const auto& request) {
    if (request.height < height) return false;
    release_to_compiler(*request.method);
    return true;
  };
  for (const FramePopRequest& request : state.frame_pops) {
    if (request.height == height) askers.push_back(request.env);
  }
  std::erase_if(state.frame_pops, take);
  std::erase_if(state.writes, take);
  return askers;
}

}  // namespace

void update_tracing(const WorldStopped& pause, Thread& thread) {
  if (thread.thread_object == nullptr) return;
  apply_tracing(thread);
  if (is_traced(thread)) watch_instructions(pause, on_instruction, Watched::kChosenCode);
}

void update_tracing_after_switch(Thread& thread) {
  apply_tracing(thread);
  thread.update_poll_limit();
}

void update_all_tracing(const WorldStopped& pause) {
  for (Thread* thread : pause.threads()) update_tracing(pause, *thread);
}

void update_own_tracing(Thread& thread) {
  if (must_be_interpreted(thread)) update_tracing(WorldStopped(thread), thread);
}

void watch_method(const WorldStopped& pause, Method& method) {
  watch_instructions(pause, on_instruction, Watched::kChosenCode);
  keep_interpreted(pause, method);
}

// A method with bytecode is reported at its first instruction, once it has a frame to show.
void on_call(Thread& thread, Method& method) {
  if (!method.flags.is_native()) {
    state_of(thread).is_entering_method = true;
  } else {
    post(thread, JVMTI_EVENT_METHOD_ENTRY, &Callbacks::MethodEntry, id_of(method));
  }
}

uint64_t on_native_return(Thread& thread, uint64_t result) {
  const bool has_thrown = thread.has_pending_exception();
  const BasicType type = has_thrown ? BasicType::kVoid : Frame::top(thread).method().return_type;
  const EventValue value = event_value(thread, type, result);
  wait_while_suspended(thread);
  report_exit(thread, value, has_thrown);
  return value.bits | address_of(value.object.get());
}

void report_exit(Thread& thread, EventValue result, bool is_by_exception) {
  const JavaFrames frames(thread);
  Method& method = frames.method();
  if (is_wanted(thread, JVMTI_EVENT_METHOD_EXIT)) {
    post(thread, JVMTI_EVENT_METHOD_EXIT, &Callbacks::MethodExit, id_of(method), is_by_exception,
         result);
  }
  if (!is_kept_interpreted(method)) return;
  for (Environment* env : take_requests(state_of(thread), height_of(frames))) {
    if (!is_enabled(*env, &thread, JVMTI_EVENT_FRAME_POP)) continue;
    post_to(*env, thread, &Callbacks::FramePop, id_of(method), is_by_exception);
  }
}

void forget_top_frame(Thread& thread) {
  take_requests(state_of(thread), height_of(JavaFrames(thread)));
}

}  // namespace bromo::jvmti
