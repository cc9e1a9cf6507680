#include "runtime/interpreter_calls.h"

#include <array>

#include "classfile/instruction.h"
#include "loading/life_cycle.h"
#include "loading/loader.h"
#include "loading/resolution.h"
#include "objects/allocation.h"
#include "objects/boxes.h"
#include "objects/exceptions.h"
#include "runtime/call_sites.h"
#include "runtime/method_entry.h"
#include "runtime/stepping.h"
#include "threads/agent_events.h"
#include "threads/frame.h"
#include "threads/monitor.h"

namespace bromo::runtime {
namespace {

struct Position {
  explicit Position(const Thread& thread)
      : frame(Frame::top(thread)),
        method(frame.method()),
        holder(*method.holder),
        instruction(method.shape->code.span(), frame.bci()) {}

  // Counting from the top of the operand stack.
  int32_t int_operand(uint32_t depth) const {
    return static_cast<int32_t>(frame.slot(frame.slot_count() - 1 - depth));
  }

  Frame frame;
  Method& method;
  Class& holder;
  Instruction instruction;
};

Result<Method*> link_invoke(Thread& thread, const Position& at) {
  Op op = at.instruction.op();
  CpIndex index = at.instruction.cp_index();
  Method* method = BROMO_TRY(link_invoke_instruction(thread, at.method, op, index));
  if (is_signature_polymorphic(*method)) {
    BROMO_TRY(link_polymorphic_call_site(thread, at.holder, index, *method));
    return nullptr;
  }
  if (op == Op::kInvokestatic) BROMO_TRY(initialize_class(thread, *method->holder));
  return op == Op::kInvokespecial ? method : nullptr;
}

Result<Method*> link(Thread& thread, const Position& at) {
  const Instruction& instruction = at.instruction;
  if (instruction.op() == Op::kInvokedynamic) {
    BROMO_TRY(link_dynamic_call_site(thread, at.holder, instruction.call_site()));
  } else if (instruction.is_invoke()) {
    return link_invoke(thread, at);
  } else if (instruction.is_field_access()) {
    Field* field = BROMO_TRY(
        link_field_instruction(thread, at.method, instruction.op(), instruction.cp_index()));
    if (field->is_static()) BROMO_TRY(initialize_class(thread, *field->holder));
  } else {
    BROMO_TRY(resolve_class(thread, at.holder, instruction.cp_index()));
  }
  return nullptr;
}

Result<uint64_t> constant_bits(Thread& thread, Class& holder, CpIndex index) {
  CpTag tag = holder.shape->tag_at(index);
  if (tag == CpTag::kString) {
    return address_of(BROMO_TRY(resolve_string(thread, holder, index)).get());
  }
  Object* constant = BROMO_TRY(resolve_constant(thread, holder, index)).get();
  bool is_primitive =
      tag == CpTag::kDynamic && holder.shape->dynamic_at(index).descriptor.size() == 1;
  return is_primitive ? unbox(constant)->bits : address_of(constant);
}

Result<Handle<Array>> new_array(Thread& thread, const Position& at) {
  if (at.instruction.op() == Op::kNewarray) {
    return allocate_primitive_array(thread, BasicType{at.instruction.bytes()[1]},
                                    at.int_operand(0));
  }
  Class& named = *BROMO_TRY(resolve_class(thread, at.holder, at.instruction.cp_index()));
  if (at.instruction.op() == Op::kAnewarray) {
    return allocate_array_of(thread, named, at.int_operand(0));
  }
  std::array<int32_t, UINT8_MAX> lengths{};
  uint32_t dimensions = at.instruction.dimensions();
  for (uint32_t i = 0; i < dimensions; i++) lengths[i] = at.int_operand(dimensions - 1 - i);
  return allocate_multi_array(thread, named, std::span(lengths).first(dimensions));
}

}  // namespace

Method* link_instruction(Thread& thread) {
  thread.linking_depth++;
  Method* selected = link(thread, Position(thread)).value_or(nullptr);
  thread.linking_depth--;
  return selected;
}

uint64_t load_constant(Thread& thread) {
  Position at(thread);
  return constant_bits(thread, at.holder, at.instruction.cp_index()).value_or(0);
}

Object* new_array_for_instruction(Thread& thread) {
  return report_allocation(thread, Allocator::kBytecode, new_array(thread, Position(thread)))
      .value_or(nullptr)
      .get();
}

// JVMS 2.11.10: a method may exit only the monitors that it entered.
void exit_monitor(Thread& thread, Object* object) {
  auto first_own = Frame::top(thread).at<uint32_t>(frame_layout::kLockCountAtEntry);
  for (uint32_t i = first_own; i < thread.lock_count; i++) {
    if (monitor::locked_object(thread.locks[i]) == object && monitor::exit(thread, object)) return;
  }
  throw_unbalanced_monitors(thread);
}

void throw_unbalanced_monitors(Thread& thread) {
  (void)raise_message(thread, Throwable::kIllegalMonitorState, "current thread is not owner");
}

Address on_hot_loop(Thread& thread) {
  constexpr int32_t kRetrySoon = 7;  // Odd, so that the next stop is at another branch.
  Frame frame = Frame::top(thread);
  Method& method = frame.method();
  if (entry_services.tiering == nullptr) {
    method.budget = INT32_MAX;
    return 0;
  }
  if (frame.slot_count() != method.max_locals || is_traced(thread)) {
    method.budget = kRetrySoon * kCallCost;
    return 0;
  }
  return entry_services.tiering->on_hot_loop(thread, method, frame.bci());
}

}  // namespace bromo::runtime
