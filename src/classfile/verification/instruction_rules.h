// What each instruction requires of a frame, and what it does to it (JVMS 4.10.1.9). Type checking
// and type inference share these rules, and differ only in what happens where paths meet.
#pragma once

#include <span>

#include "classfile/instruction.h"
#include "classfile/verification/method_context.h"
#include "classfile/verification/working_frame.h"

namespace bromo::verification {

enum class Edge : uint8_t { kFallThrough, kJump, kException };

class InstructionRules {
 public:
  InstructionRules(const InstructionRules&) = delete;
  InstructionRules& operator=(const InstructionRules&) = delete;

 protected:
  explicit InstructionRules(MethodContext& context);
  ~InstructionRules() = default;

  // Applies `instruction` to `frame`, and calls `flow` for its handlers and jump targets.
  void step(Instruction instruction);
  // `target` may be anywhere, even outside the code.
  virtual void flow(Edge edge, Bci target, const Frame& incoming) = 0;

  MethodContext& context;
  TypeTable& types;
  WorkingFrame frame;

 private:
  struct Handler {
    Type caught;
    uint32_t locals_version = UINT32_MAX;  // Of the frame that last flowed to it.
  };

  std::span<const uint32_t> nearby_handlers();
  void flow_to_handlers(bool is_this_uninitialized);
  void execute(Instruction instruction);
  void apply_fixed_effect(const Stack& effect);
  void load(Instruction instruction);
  void store(Instruction instruction);
  Type constant_type(CpIndex index);
  Type pop_array(Instruction instruction, std::string_view elements);
  void access_element(Instruction instruction);
  void allocate(Instruction instruction);
  void return_from_method(Instruction instruction);
  void access_field(Instruction instruction);
  bool declares_field(const Member& field) const;
  void invoke(Instruction instruction);
  void invoke_special(CpIndex index, const Member& method);
  void invoke_constructor(const Member& constructor);
  void check_protected(Instruction instruction, const Member& member, Type receiver);

  std::span<Handler> handlers_;
  uint32_t window_ = UINT32_MAX;  // The stretch of code that `nearby_` is for.
  ArenaVector<uint32_t> nearby_;
  Type return_type_;
};

}  // namespace bromo::verification
