#include "jdk/stack/frame_values.h"

#include <algorithm>

#include "classfile/local_liveness.h"
#include "code/compiled_method.h"
#include "model/class.h"
#include "model/method_data.h"
#include "runtime/compiled/site_state.h"
#include "threads/monitor.h"

namespace bromo {
namespace {

FrameValue load_value(const Frame& frame, StoredValue stored) {
  using Kind = StoredValue::Kind;
  switch (stored.kind) {
    case Kind::kRegister:
    case Kind::kReferenceRegister:
      return {SavedRegisters::below(frame.callee_fp()).values[stored.payload],
              stored.kind == Kind::kReferenceRegister};
    case Kind::kSlot:
    case Kind::kReferenceSlot:
      return {*pointer_at<uint64_t>(slot_address(frame.fp(), stored.payload)),
              stored.kind == Kind::kReferenceSlot};
    case Kind::kRootSlot:
      return {*pointer_at<uint64_t>(frame.compiled().address(stored.payload)), true};
    case Kind::kNumber:
      return {stored.payload};
    case Kind::kNothing:
    case Kind::kRemovedObject:
      return {};
  }
  BROMO_UNREACHABLE();
}

FrameValues compiled_values(const JavaFrames& activation) {
  const Frame& frame = activation.frame();
  const SiteState site(frame.compiled(), frame.pc());
  auto caller_of = [](const SiteState::Activation& each) { return each.scope.caller; };
  const auto& [scope, first_value] =
      *std::ranges::find(site.activations, activation.caller_scope(), caller_of);
  uint32_t next = first_value;
  auto read = [&](size_t count) {
    std::vector<FrameValue> values(count);
    for (FrameValue& value : values) value = load_value(frame, site.values[next++]);
    return values;
  };
  return {read(scope.local_count), read(scope.operand_count), read(scope.lock_count)};
}

uint32_t lock_count_at_entry(const Frame& frame) {
  return frame.at<uint32_t>(frame_layout::kLockCountAtEntry);
}

// The height of the lock stack without the locks of the frames that `frame` called.
uint32_t lock_count_in(const Thread& thread, const Frame& frame) {
  uint32_t count = thread.lock_count;
  for (JavaFrames inner(thread, nullptr); inner.frame().fp() != frame.fp(); inner.next()) {
    if (inner.frame().kind() == CodeKind::kCompiled) {
      count -= std::ranges::count(compiled_values(inner).locks, true, &FrameValue::is_reference);
    } else {
      count = lock_count_at_entry(inner.frame());
    }
  }
  return count;
}

// The interpreter does not clear a new frame, so a local that nothing has set yet holds leftovers.
void clear_unset_locals(const Method& method, Bci bci, std::span<FrameValue> locals) {
  BytecodeBlocks blocks(*method.shape);
  SlotSet live = LocalLiveness(*method.holder->shape, *method.shape, blocks).live_before(bci);
  std::vector<bool> is_set(locals.size());
  for (Instruction each : Instructions(method.shape->code.span())) {
    if (each.bci() < bci && each.is_store()) is_set[each.local()] = true;
  }
  for (uint32_t i = method.argument_slots; i < locals.size(); i++) {
    if (!is_set[i] && !live.contains(i) && !locals[i].is_reference) locals[i].bits = 0;
  }
}

FrameValues interpreted_values(const Thread& thread, const Frame& frame) {
  std::vector<FrameValue> slots(frame.own_slot_count());
  for (uint32_t i = 0; i < slots.size(); i++) slots[i].bits = frame.slot(i);
  Method& method = frame.method();
  method.data().reference_maps(method).for_each_reference(frame.bci(), [&](uint32_t index) {
    if (index < slots.size()) slots[index].is_reference = true;
  });
  auto first_operand = slots.begin() + method.max_locals;
  FrameValues values{{slots.begin(), first_operand}, {first_operand, slots.end()}};
  clear_unset_locals(method, frame.bci(), values.locals);
  for (uint32_t i = lock_count_at_entry(frame), end = lock_count_in(thread, frame); i < end; i++) {
    values.locks.push_back({address_of(monitor::locked_object(thread.locks[i])), true});
  }
  return values;
}

// The stub that enters a method has only the arguments.
FrameValues values_on_entry(const Frame& frame) {
  FrameValues values;
  values.locals.resize(frame.method().max_locals);
  for (uint32_t i = 0; i < frame.method().argument_slots; i++)
    values.locals[i].bits = frame.slot(i);
  frame.for_each_reference([&](Object** slot) {
    values.locals[&frame.slot(0) - reinterpret_cast<uint64_t*>(slot)].is_reference = true;
  });
  return values;
}

}  // namespace

FrameValues read_frame_values(const Thread& thread, const JavaFrames& activation) {
  const Frame& frame = activation.frame();
  if (frame.kind() == CodeKind::kCompiled) return compiled_values(activation);
  if (frame.kind() == CodeKind::kInterpreter) return interpreted_values(thread, frame);
  return frame.method().shape->code.empty() ? FrameValues() : values_on_entry(frame);
}

Object* read_reference_local(const JavaFrames& activation, uint32_t local) {
  const Frame& frame = activation.frame();
  if (frame.kind() == CodeKind::kCompiled)
    return compiled_values(activation).locals[local].object();
  return pointer_at<Object>(frame.slot(local));
}

}  // namespace bromo
