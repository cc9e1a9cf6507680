// Stack traces, and the ways to leave a frame.

#include "service/jvmti/functions/stacks.h"

#include "classfile/descriptor.h"
#include "classfile/instruction.h"
#include "loading/loader.h"
#include "runtime/stepping.h"
#include "service/jvmti/core/call.h"
#include "service/jvmti/core/thread_state.h"
#include "service/jvmti/debugging/tracer.h"
#include "service/jvmti/functions/groups.h"
#include "service/jvmti/functions/threads.h"
#include "threads/java_call.h"

namespace bromo::jvmti {
namespace {

using Trace = std::vector<jvmtiFrameInfo>;

Trace read_trace(JavaFrames frames, size_t max_count) {
  Trace trace;
  for (; !frames.done() && trace.size() < max_count; frames.next()) {
    trace.push_back({id_of(frames.method()), location_of(frames)});
  }
  return trace;
}

// A negative `start` counts from the outermost frame.
jvmtiError get_trace(Call& call, ThreadArgument target, jint start, jint max_count,
                     jvmtiFrameInfo& buffer, jint& count) {
  if (max_count < 0) return JVMTI_ERROR_ILLEGAL_ARGUMENT;
  return call.inspect(target, [&](Thread& stopped) {
    JavaFrames frames(stopped);
    if (start != 0 && skip_frames(frames, start > 0 ? start : height_of(frames) + start) != kOk) {
      return JVMTI_ERROR_ILLEGAL_ARGUMENT;
    }
    const Trace trace = read_trace(frames, max_count);
    std::ranges::copy(trace, &buffer);
    count = static_cast<jint>(trace.size());
    return kOk;
  });
}

// One block, as the agent frees only that: the infos, and then their frames.
jvmtiStackInfo* give_traces(Call& call, const WorldStopped& pause,
                            std::span<Object* const> thread_objects, jint max_count) {
  std::vector<Trace> traces;
  std::vector<jint> states;
  size_t size = thread_objects.size() * sizeof(jvmtiStackInfo);
  for (Object* object : thread_objects) {
    traces.emplace_back();
    states.push_back(lifeless_state_bits(object));
    with_subject(pause, Handle<>(&object), [&](Thread& stopped) {
      traces.back() = read_trace(JavaFrames(stopped), max_count);
      states.back() = thread_state_bits(stopped);
      return kOk;
    });
    size += traces.back().size() * sizeof(jvmtiFrameInfo);
  }
  auto* infos = static_cast<jvmtiStackInfo*>(allocate_bytes(size));
  auto* frames = reinterpret_cast<jvmtiFrameInfo*>(infos + traces.size());
  for (size_t i = 0; i < traces.size(); i++) {
    call.give(infos[i].thread, thread_objects[i]);
    infos[i].state = states[i];
    infos[i].frame_count = static_cast<jint>(traces[i].size());
    infos[i].frame_buffer = frames;
    frames = std::ranges::copy(traces[i], frames).out;
  }
  return infos;
}

jvmtiError get_all_traces(Call& call, jint max_count, jvmtiStackInfo*& infos, jint& thread_count) {
  if (max_count < 0) return JVMTI_ERROR_ILLEGAL_ARGUMENT;
  const WorldStopped pause(call.thread);
  std::vector<Object*> objects;
  for (const Thread* each : pause.threads()) {
    if (is_live_java_thread(*each)) objects.push_back(each->thread_object);
  }
  infos = give_traces(call, pause, objects, max_count);
  thread_count = static_cast<jint>(objects.size());
  return kOk;
}

jvmtiError get_listed_traces(Call& call, jint thread_count, const jthread& first, jint max_count,
                             jvmtiStackInfo*& infos) {
  if (thread_count < 0 || max_count < 0) return JVMTI_ERROR_ILLEGAL_ARGUMENT;
  const WorldStopped pause(call.thread);
  std::vector<Object*> objects;
  for (jthread each : std::span(&first, thread_count)) {
    if (!is_thread_object(to_handle(each))) return JVMTI_ERROR_INVALID_THREAD;
    objects.push_back(to_handle(each).get());
  }
  infos = give_traces(call, pause, objects, max_count);
  return kOk;
}

jvmtiError get_frame_count(Call& call, ThreadArgument target, jint& count) {
  return call.inspect(target, [&](Thread& stopped) {
    count = height_of(JavaFrames(stopped));
    return kOk;
  });
}

jvmtiError get_location(Call& call, ThreadArgument target, jint depth, jmethodID& method,
                        jlocation& location) {
  return call.inspect(target, [&](Thread& stopped) {
    JavaFrames frames(stopped);
    BROMO_JVMTI_TRY(skip_frames(frames, depth));
    method = id_of(frames.method());
    location = location_of(frames);
    return kOk;
  });
}

using FrameChange = FunctionRef<jvmtiError(const WorldStopped&, Thread&, const JavaFrames&)>;

jvmtiError change_frame(Call& call, ThreadArgument target, jint depth, FrameChange change) {
  return call.change(target, [&](const WorldStopped& pause, Thread& stopped) {
    if (&stopped != &call.thread && !stopped.is_suspended) return JVMTI_ERROR_THREAD_NOT_SUSPENDED;
    JavaFrames frames(stopped);
    BROMO_JVMTI_TRY(skip_frames(frames, depth));
    return is_opaque(frames) ? JVMTI_ERROR_OPAQUE_FRAME : change(pause, stopped, frames);
  });
}

jvmtiError notify_frame_pop(Call& call, ThreadArgument target, jint depth) {
  return change_frame(call, target, depth, [&](auto& pause, Thread& stopped, auto& frames) {
    std::vector<FramePopRequest>& requests = state_of(stopped).frame_pops;
    const int32_t height = height_of(frames);
    const bool is_duplicate = std::ranges::any_of(requests, [&](const FramePopRequest& each) {
      return each.env == &call.env && each.height == height;
    });
    if (is_duplicate) return JVMTI_ERROR_DUPLICATE;
    requests.push_back({&call.env, &frames.method(), height});
    watch_method(pause, frames.method());
    return kOk;
  });
}

jvmtiError clear_frame_pops(Call& call, ThreadArgument target) {
  return call.change(target, [&](const WorldStopped&, Thread& stopped) {
    if (&stopped != &call.thread && !stopped.is_suspended) return JVMTI_ERROR_THREAD_NOT_SUSPENDED;
    std::erase_if(state_of(stopped).frame_pops, [&](const FramePopRequest& each) {
      if (each.env == &call.env) release_to_compiler(*each.method);
      return each.env == &call.env;
    });
    return kOk;
  });
}

// Whether the caller's instruction passed the callee just the arguments that it has.
bool is_plain_call(const JavaFrames& callee, const JavaFrames& caller) {
  const bool is_inlined = callee.frame().fp() == caller.frame().fp();
  if (is_opaque(caller) || (!is_inlined && callee.frame().caller().kind() == CodeKind::kEntry)) {
    return false;
  }
  const Instruction invoke(caller.method().shape->code.span(), caller.bci());
  if (!invoke.is_invoke() || invoke.op() == Op::kInvokedynamic) return false;
  const MemberReference named = caller.method().holder->shape->member_at(invoke.cp_index());
  return named.name == callee.method().name() && named.descriptor == callee.method().descriptor();
}

jvmtiError request_action(const WorldStopped& pause, Thread& target, FrameAction action) {
  if (has_frozen_frames(target) || state_of(target).action) return JVMTI_ERROR_OPAQUE_FRAME;
  state_of(target).action = std::move(action);
  update_tracing(pause, target);
  return kOk;
}

jvmtiError pop_frame(Call& call, ThreadArgument target) {
  return change_frame(call, target, 0, [](auto& pause, Thread& stopped, const JavaFrames& frames) {
    JavaFrames caller = frames;
    BROMO_JVMTI_TRY(skip_frames(caller, 1));
    if (!is_plain_call(frames, caller)) return JVMTI_ERROR_OPAQUE_FRAME;
    return request_action(pause, stopped,
                          {FrameAction::Kind::kPop, height_of(frames), {}, caller.bci()});
  });
}

// JVMS 6.5, ireturn.
uint64_t narrowed(uint64_t bits, BasicType type) {
  if (type == BasicType::kBoolean) return bits & 1;
  if (type == BasicType::kByte) return to_bits(from_bits<int8_t>(bits));
  if (type == BasicType::kChar) return to_bits(from_bits<uint16_t>(bits));
  return type == BasicType::kShort ? to_bits(from_bits<int16_t>(bits)) : bits;
}

jvmtiError force_return(Call& call, ThreadArgument target, BasicType type, uint64_t bits,
                        Handle<> object) {
  return change_frame(call, target, 0, [&](auto& pause, Thread& stopped, const JavaFrames& frames) {
    const Method& method = frames.method();
    if (!is_acceptable(type, object.get(), return_descriptor(method.descriptor()),
                       *method.holder)) {
      return JVMTI_ERROR_TYPE_MISMATCH;
    }
    const FrameValue result = type == BasicType::kReference
                                  ? FrameValue{address_of(object.get()), true}
                                  : FrameValue{narrowed(bits, method.return_type)};
    return request_action(pause, stopped,
                          {FrameAction::Kind::kReturn, height_of(frames), {result}});
  });
}

template <BasicType kType, typename T>
jvmtiError force_primitive_return(Call& call, ThreadArgument target, T value) {
  return force_return(call, target, kType, to_bits(value), nullptr);
}

jvmtiError force_object_return(Call& call, ThreadArgument target, Handle<> value) {
  return force_return(call, target, BasicType::kReference, 0, value);
}

jvmtiError force_void_return(Call& call, ThreadArgument target) {
  return force_return(call, target, BasicType::kVoid, 0, nullptr);
}

}  // namespace

jvmtiError skip_frames(JavaFrames& frames, jint depth) {
  if (depth < 0) return JVMTI_ERROR_ILLEGAL_ARGUMENT;
  for (; depth > 0 && !frames.done(); depth--) frames.next();
  return frames.done() ? JVMTI_ERROR_NO_MORE_FRAMES : kOk;
}

bool is_acceptable(BasicType type, Object* object, std::string_view descriptor, const Class& user) {
  const BasicType declared = basic_type_of(descriptor[0]);
  const bool is_small = declared == BasicType::kBoolean || declared == BasicType::kByte ||
                        declared == BasicType::kChar || declared == BasicType::kShort;
  if (type != (is_small ? BasicType::kInt : declared)) return false;
  if (object == nullptr) return true;
  const std::string_view name = class_name_of(descriptor);
  const Class* cls = find_loaded_class(*user.loader, name);
  if (cls == nullptr) cls = find_loaded_class(*object->cls()->loader, name);
  if (cls == nullptr) cls = find_loaded_class(boot_loader(), name);
  return cls == nullptr || object->cls()->is_subtype_of(*cls);
}

void add_stack_functions(Table& table) {
  using enum BasicType;
  bind<get_trace>(table.GetStackTrace);
  bind<get_all_traces>(table.GetAllStackTraces);
  bind<get_listed_traces>(table.GetThreadListStackTraces);
  bind<get_frame_count>(table.GetFrameCount);
  bind<get_location>(table.GetFrameLocation);
  bind<notify_frame_pop, kCanGenerateFramePopEvents>(table.NotifyFramePop);
  bind<clear_frame_pops, kCanGenerateFramePopEvents>(clear_all_frame_pops_slot(table));
  bind<pop_frame, kCanPopFrame>(table.PopFrame);
  bind<force_primitive_return<kInt, jint>, kCanForceEarlyReturn>(table.ForceEarlyReturnInt);
  bind<force_primitive_return<kLong, jlong>, kCanForceEarlyReturn>(table.ForceEarlyReturnLong);
  bind<force_primitive_return<kFloat, jfloat>, kCanForceEarlyReturn>(table.ForceEarlyReturnFloat);
  bind<force_primitive_return<kDouble, jdouble>, kCanForceEarlyReturn>(
      table.ForceEarlyReturnDouble);
  bind<force_object_return, kCanForceEarlyReturn>(table.ForceEarlyReturnObject);
  bind<force_void_return, kCanForceEarlyReturn>(table.ForceEarlyReturnVoid);
}

}  // namespace bromo::jvmti
