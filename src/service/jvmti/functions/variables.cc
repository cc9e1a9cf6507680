// Local variables. Reading disturbs no frame. A write to a compiled frame is put off until the
// frame has been deoptimised and is about to run again.

#include "classfile/attributes.h"
#include "classfile/descriptor.h"
#include "jdk/stack/frame_values.h"
#include "model/debug_tables.h"
#include "service/jvmti/core/call.h"
#include "service/jvmti/core/thread_state.h"
#include "service/jvmti/debugging/tracer.h"
#include "service/jvmti/functions/groups.h"
#include "service/jvmti/functions/stacks.h"
#include "threads/java_call.h"

namespace bromo::jvmti {
namespace {

struct Variable {
  jint depth, slot;
  BasicType type;
};

// Without a table of variables, only references and primitives can be told apart.
jvmtiError check_type(const JavaFrames& frames, Variable variable, Object* object,
                      FrameValue found) {
  const Method& method = described_by(frames.method());
  const std::vector<LocalVariable> table = local_variables(*method.holder->shape, *method.shape);
  if (table.empty()) {
    const bool wants_reference = variable.type == BasicType::kReference;
    const bool agrees =
        wants_reference == found.is_reference || (wants_reference && object == nullptr);
    return agrees ? kOk : JVMTI_ERROR_TYPE_MISMATCH;
  }
  const jlocation location = location_of(frames);
  jvmtiError error = JVMTI_ERROR_INVALID_SLOT;
  for (const LocalVariable& each : table) {
    if (each.slot != variable.slot || location < each.original_offset ||
        location > each.original_offset + each.length) {
      continue;
    }
    if (is_acceptable(variable.type, object, each.descriptor, *method.holder)) return kOk;
    error = JVMTI_ERROR_TYPE_MISMATCH;
  }
  return error;
}

// Moves `frames` to the variable's activation, and reads it. `object` is about to be stored.
jvmtiError find(Thread& owner, JavaFrames& frames, Variable variable, Object* object,
                FrameValue& value) {
  BROMO_JVMTI_TRY(skip_frames(frames, variable.depth));
  if (is_opaque(frames)) return JVMTI_ERROR_OPAQUE_FRAME;
  if (variable.slot < 0 || variable.slot > frames.method().max_locals - slot_count(variable.type)) {
    return JVMTI_ERROR_INVALID_SLOT;
  }
  value = read_frame_values(owner, frames).locals[variable.slot];
  for (const DeferredWrite& write : state_of(owner).writes) {
    if (std::cmp_equal(write.slot, variable.slot) && write.height == height_of(frames)) {
      value = write.value;
    }
  }
  return check_type(frames, variable, object, value);
}

jvmtiError read(Call& call, ThreadArgument target, Variable variable,
                FunctionRef<void(FrameValue)> use) {
  return call.inspect(target, [&](Thread& owner) {
    JavaFrames frames(owner);
    FrameValue value;
    BROMO_JVMTI_TRY(find(owner, frames, variable, nullptr, value));
    use(value);
    return kOk;
  });
}

jvmtiError write(Call& call, ThreadArgument target, Variable variable, uint64_t bits,
                 Handle<> object) {
  return call.change(target, [&](const WorldStopped& pause, Thread& owner) {
    if (has_frozen_frames(owner)) return JVMTI_ERROR_OPAQUE_FRAME;
    JavaFrames frames(owner);
    FrameValue old;
    BROMO_JVMTI_TRY(find(owner, frames, variable, object.get(), old));
    const FrameValue value{bits | address_of(object.get()), variable.type == BasicType::kReference};
    const auto slot = static_cast<uint32_t>(variable.slot);
    std::vector<DeferredWrite>& writes = state_of(owner).writes;
    if (frames.frame().kind() == CodeKind::kInterpreter) {
      frames.frame().slot(slot) = value.bits;
      if (writes.empty()) return kOk;  // Otherwise an earlier write might overtake this one.
    }
    writes.push_back({&frames.method(), height_of(frames), slot, value});
    watch_method(pause, frames.method());
    return kOk;
  });
}

template <BasicType kType, typename T>
jvmtiError get_primitive(Call& call, ThreadArgument target, jint depth, jint slot, T& result) {
  return read(call, target, {depth, slot, kType},
              [&](FrameValue value) { result = from_bits<T>(value.bits); });
}

jvmtiError get_object(Call& call, ThreadArgument target, jint depth, jint slot, jobject& result) {
  return read(call, target, {depth, slot, BasicType::kReference},
              [&](FrameValue value) { call.give(result, value.object()); });
}

jvmtiError get_receiver(Call& call, ThreadArgument target, jint depth, jobject& result) {
  return call.inspect(target, [&](Thread& owner) {
    JavaFrames frames(owner);
    BROMO_JVMTI_TRY(skip_frames(frames, depth));
    if (frames.method().is_static()) return JVMTI_ERROR_INVALID_SLOT;
    call.give(result, is_opaque(frames) ? pointer_at<Object>(frames.frame().slot(0))
                                        : read_frame_values(owner, frames).locals[0].object());
    return kOk;
  });
}

template <BasicType kType, typename T>
jvmtiError set_primitive(Call& call, ThreadArgument target, jint depth, jint slot, T value) {
  return write(call, target, {depth, slot, kType}, to_bits(value), nullptr);
}

jvmtiError set_object(Call& call, ThreadArgument target, jint depth, jint slot, Handle<> value) {
  return write(call, target, {depth, slot, BasicType::kReference}, 0, value);
}

template <BasicType kType, typename T>
void bind_primitive(auto& getter, auto& setter) {
  bind<get_primitive<kType, T>, kCanAccessLocalVariables>(getter);
  bind<set_primitive<kType, T>, kCanAccessLocalVariables>(setter);
}

}  // namespace

void add_variable_functions(Table& table) {
  bind_primitive<BasicType::kInt, jint>(table.GetLocalInt, table.SetLocalInt);
  bind_primitive<BasicType::kLong, jlong>(table.GetLocalLong, table.SetLocalLong);
  bind_primitive<BasicType::kFloat, jfloat>(table.GetLocalFloat, table.SetLocalFloat);
  bind_primitive<BasicType::kDouble, jdouble>(table.GetLocalDouble, table.SetLocalDouble);
  bind<get_object, kCanAccessLocalVariables>(table.GetLocalObject);
  bind<set_object, kCanAccessLocalVariables>(table.SetLocalObject);
  bind<get_receiver, kCanAccessLocalVariables>(table.GetLocalInstance);
}

}  // namespace bromo::jvmti
