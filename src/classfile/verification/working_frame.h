// The frame that instructions act on. An operation that its types do not allow rejects the method,
// and yields top. The static constraints have already bounded the indices of locals.
#pragma once

#include <string_view>

#include "classfile/opcode_table.h"
#include "classfile/verification/method_context.h"

namespace bromo::verification {

class WorkingFrame {
 public:
  // Starts as the frame on entry to the method.
  explicit WorkingFrame(MethodContext& context);

  Frame view() const {
    return {locals_.first(local_count_), stack_.first(depth_), is_this_uninitialized_};
  }
  void assign(const Frame& frame);
  // Changes whenever a local does.
  uint32_t locals_version() const { return locals_version_; }
  // Messages show the stack as it was at this call.
  void begin_instruction() { depth_at_start_ = depth_; }

  // Pushes nothing for void.
  void push(Type type) {
    if (type == Type::kVoid) return;
    push_slot(type);
    if (type.takes_two_slots()) push_slot(type.high_half());
  }
  // Returns the actual type.
  Type pop(Type expected) {
    if (expected.takes_two_slots()) pop_assignable(expected.high_half());
    return pop_assignable(expected);
  }
  // One that may be uninitialised.
  Type pop_reference();
  Type top() const { return depth_ == 0 ? Type::kTop : stack_[depth_ - 1]; }
  // `pop`, `dup`, `swap` and their like.
  void shuffle(const Stack& effect);

  Type local(uint16_t index) const { return index < local_count_ ? locals_[index] : Type::kTop; }
  Type checked_local(uint16_t index, Type expected);
  Type reference_local(uint16_t index);
  void set_local(uint16_t index, Type type);
  // Replaces each copy of an uninitialised object's type.
  void replace(Type uninitialized, Type replacement);

  [[gnu::cold]] void reject(std::string_view headline,
                            std::string_view reason = "Error exists in the bytecode");
  // Blames the slot that was popped last.
  [[gnu::cold]] void reject_operand(std::string_view headline, std::string_view expected);

 private:
  void push_slot(Type type) {
    if (depth_ == stack_.size()) [[unlikely]] {
      return reject("Operand stack overflow", "Exceeded max stack size.");
    }
    stack_[depth_++] = type;
  }
  Type pop_slot() {
    if (depth_ != 0) [[likely]] {
      return stack_[--depth_];
    }
    reject("Operand stack underflow", "Attempt to pop empty stack.");
    return Type::kTop;
  }
  Type pop_assignable(Type expected) {
    Type actual = pop_slot();
    return actual == expected ? actual : check_operand(actual, expected);
  }
  Type check_operand(Type actual, Type expected);
  [[gnu::cold]] Type reject_local(uint16_t index, std::string_view expected);

  MethodContext& context_;
  std::span<Type> locals_, stack_;
  uint32_t local_count_ = 0;
  uint32_t depth_ = 0, depth_at_start_ = 0;
  uint32_t locals_version_ = 0;
  bool is_this_uninitialized_ = false;
};

}  // namespace bromo::verification
