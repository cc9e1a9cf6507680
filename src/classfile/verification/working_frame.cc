#include "classfile/verification/working_frame.h"

#include <algorithm>

#include "classfile/descriptor.h"

namespace bromo::verification {
namespace {

constexpr std::string_view kBadOperand = "Bad type on operand stack";
constexpr std::string_view kAnyReference = "reference type";

}  // namespace

// JVMS 4.10.1.6.
WorkingFrame::WorkingFrame(MethodContext& context)
    : context_(context),
      locals_(context.arena.uninitialized_array<Type>(
          std::max(context.method.max_locals, context.method.argument_slots))),
      stack_(context.arena.uninitialized_array<Type>(context.method.max_stack)) {
  const MethodShape& method = context.method;
  TypeTable& types = context.types;
  if (!method.flags.is_static()) {
    is_this_uninitialized_ =
        method.name.view() == "<init>" && types.current_class() != types.object();
    set_local(0, is_this_uninitialized_ ? Type::kUninitializedThis : types.current_class());
  }
  for (Parameters parameters(method.descriptor.view()); parameters.has_next();) {
    set_local(local_count_, types.of_descriptor(parameters.next()));
  }
}

void WorkingFrame::assign(const Frame& frame) {
  std::ranges::copy(frame.locals, locals_.begin());
  std::ranges::copy(frame.stack, stack_.begin());
  local_count_ = frame.locals.size();
  depth_ = depth_at_start_ = frame.stack.size();
  is_this_uninitialized_ = frame.is_this_uninitialized;
  locals_version_++;
}

Type WorkingFrame::check_operand(Type actual, Type expected) {
  if (context_.has_failed()) return Type::kTop;
  if (context_.types.is_assignable(actual, expected)) return actual;
  reject_operand(kBadOperand, context_.types.describe(expected));
  return Type::kTop;
}

Type WorkingFrame::pop_reference() {
  Type actual = pop_slot();
  if (actual.is_reference()) return actual;
  reject_operand(kBadOperand, kAnyReference);
  return Type::kTop;
}

// The inputs are cut from the rest of the stack, and cut again below the slots that move down,
// which the outputs name first. Neither cut may split a long or a double.
void WorkingFrame::shuffle(const Stack& effect) {
  int inner_cut = effect.outputs().empty() ? 0 : effect.outputs()[0] - '0';
  Type inputs[4];
  for (int i = effect.input_slots() - 1; i >= 0; i--) {
    inputs[i] = pop_slot();
    bool splits_value = inputs[i].is_high_half() && (i == 0 || i == inner_cut);
    if (splits_value || inputs[i] == Type::kTop) reject_operand(kBadOperand, "category1 type");
  }
  for (char digit : effect.outputs()) push_slot(inputs[digit - '0']);
}

Type WorkingFrame::checked_local(uint16_t index, Type expected) {
  if (local(index) == expected) return expected;
  return reject_local(index, context_.types.describe(expected));
}

Type WorkingFrame::reference_local(uint16_t index) {
  return local(index).is_reference() ? local(index) : reject_local(index, kAnyReference);
}

void WorkingFrame::set_local(uint16_t index, Type type) {
  if (local(index) == type) return;
  uint32_t last = index + (type.takes_two_slots() ? 1 : 0);
  while (local_count_ <= last) locals_[local_count_++] = Type::kTop;
  // Overwriting half of a long or double destroys the other half.
  if (locals_[index].is_high_half()) locals_[index - 1] = Type::kTop;
  if (locals_[last].takes_two_slots()) locals_[last + 1] = Type::kTop;
  locals_[index] = type;
  if (last != index) locals_[last] = type.high_half();
  locals_version_++;
}

void WorkingFrame::replace(Type uninitialized, Type replacement) {
  std::ranges::replace(stack_.first(depth_), uninitialized, replacement);
  for (uint32_t index = 0; index < local_count_; index++) {
    if (locals_[index] == uninitialized) set_local(index, replacement);
  }
  if (uninitialized == Type::kUninitializedThis) is_this_uninitialized_ = false;
}

void WorkingFrame::reject(std::string_view headline, std::string_view reason) {
  Frame before = view();
  before.stack = stack_.first(depth_at_start_);
  context_.reject(Problem{std::string(headline), std::string(reason), before});
}

void WorkingFrame::reject_operand(std::string_view headline, std::string_view expected) {
  if (context_.has_failed()) return;
  std::string actual =
      fmt::format("{} (current frame, stack[{}])", context_.types.describe(stack_[depth_]), depth_);
  reject(headline, expected.empty()
                       ? "Invalid type: " + actual
                       : fmt::format("Type {} is not assignable to {}", actual, expected));
}

Type WorkingFrame::reject_local(uint16_t index, std::string_view expected) {
  reject("Bad local variable type",
         fmt::format("Type {} (current frame, locals[{}]) is not assignable to {}",
                     context_.types.describe(local(index)), index, expected));
  return Type::kTop;
}

}  // namespace bromo::verification
