#include "classfile/verification/type_checking.h"

#include <algorithm>

#include "classfile/attributes.h"
#include "classfile/verification/instruction_rules.h"
#include "classfile/verification/stack_map_table.h"
#include "classfile/versions.h"

namespace bromo::verification {
namespace {

std::string mismatch_headline(Edge edge, Bci target) {
  if (edge == Edge::kFallThrough) return "Instruction type does not match stack map";
  return fmt::format("{} {}",
                     edge == Edge::kJump ? "Inconsistent stackmap frames at branch target"
                                         : "Stack map does not match the one at exception handler",
                     to_number(target));
}

class TypeChecker final : InstructionRules {
 public:
  explicit TypeChecker(MethodContext& context)
      : InstructionRules(context), maps_(read_stack_map_table(context, frame.view())) {}

  void check() {
    auto next_map = maps_.begin();
    bool is_reached = true;
    for (Instruction instruction : Instructions(context.method.code.span())) {
      if (context.has_failed()) return;
      context.bci = instruction.bci();
      if (next_map != maps_.end() && next_map->bci == instruction.bci()) {
        if (is_reached) match(Edge::kFallThrough, frame.view(), *next_map);
        frame.assign((next_map++)->frame);
      } else if (!is_reached) {
        context.reject(Problem{"Expecting a stack map frame", kMissingFrame});
      }
      step(instruction);
      is_reached = instruction.falls_through();
    }
    if (is_reached) context.reject("Control flow falls through code end");
  }

 private:
  static constexpr char kMissingFrame[] = "Expected stackmap frame at this location.";

  void flow(Edge edge, Bci target, const Frame& incoming) override {
    auto map = std::ranges::lower_bound(maps_, target, {}, &StackMapFrame::bci);
    if (map != maps_.end() && map->bci == target) return match(edge, incoming, *map);
    context.reject(Problem{
        fmt::format("Expecting a stackmap frame at branch target {}", static_cast<int32_t>(target)),
        kMissingFrame});
  }

  // JVMS 4.10.1.4, frameIsAssignable.
  void match(Edge edge, const Frame& incoming, const StackMapFrame& map) {
    const Frame& stated = map.frame;
    auto reject = [&](std::string reason) {
      context.reject(Problem{mismatch_headline(edge, map.bci), std::move(reason), incoming, map});
    };
    auto reject_slot = [&](std::string_view area, size_t i, Type actual, Type expected) {
      reject(fmt::format(
          "Type {0} (current frame, {1}[{2}]) is not assignable to {3} (stack map, {1}[{2}])",
          types.describe(actual), area, i, types.describe(expected)));
    };
    if (incoming.stack.size() != stated.stack.size()) {
      return reject("Current frame's stack size doesn't match stackmap.");
    }
    for (size_t i = 0; i < stated.locals.size(); i++) {
      if (types.is_assignable(incoming.local(i), stated.locals[i])) continue;
      return reject_slot("locals", i, incoming.local(i), stated.locals[i]);
    }
    for (size_t i = 0; i < stated.stack.size(); i++) {
      if (types.is_assignable(incoming.stack[i], stated.stack[i])) continue;
      return reject_slot("stack", i, incoming.stack[i], stated.stack[i]);
    }
    if (incoming.is_this_uninitialized && !stated.is_this_uninitialized) {
      reject("Current frame's flags are not assignable to stack map frame's.");
    }
  }

  std::span<const StackMapFrame> maps_;
};

// JVMS 4.7.13: a variable's range consists of whole instructions.
bool check_variable_ranges(MethodContext& context) {
  if (context.shape.major_version < kVersionJava7) return true;
  for (const LocalVariable& variable : local_variables(context.shape, context.method)) {
    uint32_t start = variable.original_offset, end = start + variable.length;
    if (!context.starts_instruction(Bci{start})) {
      return context.reject_format(fmt::format("Illegal local variable table start_pc {}", start));
    }
    if (end != context.method.code.size() && !context.starts_instruction(Bci{end})) {
      return context.reject_format(
          fmt::format("Illegal local variable table length {}", variable.length));
    }
  }
  return true;
}

}  // namespace

void check_types(MethodContext& context) {
  if (!context.method.original_offsets.empty()) {
    context.reject("Stack maps cannot describe subroutines");
  } else if (check_variable_ranges(context)) {
    TypeChecker(context).check();
  }
}

}  // namespace bromo::verification
