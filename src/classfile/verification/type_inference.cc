// Subroutines have been inlined, so each call of one is verified on its own, and none of the
// specification's bookkeeping of the locals that a subroutine touches is needed. What remains is to
// treat the null that stands for a return address as one.
#include "classfile/verification/type_inference.h"

#include <algorithm>
#include <functional>
#include <queue>
#include <vector>

#include "classfile/attributes.h"
#include "classfile/verification/instruction_rules.h"

namespace bromo::verification {
namespace {

// What is known so far at an instruction that is jumped to, or that starts a handler.
struct Junction {
  std::span<Type> locals, stack;
  bool is_this_uninitialized = false;
  bool is_reached = false;
  bool is_pending = false;
};

class TypeInferrer final : InstructionRules {
 public:
  explicit TypeInferrer(MethodContext& context)
      : InstructionRules(context),
        code_(context.method.code.span()),
        junctions_(context.arena.array<Junction*>(code_.size())) {
    if (!context.method.original_offsets.empty()) {
      original_code_ = original_code(context.shape, context.method);
    }
  }

  void infer() {
    find_junctions();
    flow(Edge::kFallThrough, Bci{0}, frame.view());
    while (!pending_.empty() && !context.has_failed() && context.check_memory()) {
      Bci start = pending_.top();
      pending_.pop();
      run_from(start);
    }
  }

 private:
  Junction*& junction_at(Bci bci) { return junctions_[to_number(bci)]; }

  void find_junctions() {
    auto add = [&](Bci target) {
      if (!context.starts_instruction(target)) {
        context.reject("Illegal target of jump or branch");
      } else if (junction_at(target) == nullptr) {
        junction_at(target) = context.arena.make<Junction>();
      }
    };
    add(Bci{0});
    for (const ExceptionHandler& handler : context.method.handlers) add(handler.handler);
    for (Instruction instruction : Instructions(code_)) {
      context.bci = instruction.bci();
      instruction.for_each_target(add);
    }
  }

  void run_from(Bci bci) {
    Junction& start = *junction_at(bci);
    start.is_pending = false;
    frame.assign({start.locals, start.stack, start.is_this_uninitialized});
    do {
      Instruction instruction(code_, bci);
      step(instruction);
      if (!original_code_.empty() && !context.has_failed()) track_return_address(instruction);
      if (context.has_failed() || !instruction.falls_through()) return;
      bci = instruction.next();
      if (to_number(bci) == code_.size()) return frame.reject("Falling off the end of the code");
    } while (junction_at(bci) == nullptr);
    flow(Edge::kFallThrough, bci, frame.view());
  }

  void track_return_address(Instruction instruction) {
    const MethodShape& method = context.method;
    Instruction original(original_code_, Bci{method.original_offset(instruction.bci())});
    if (original.op() == Op::kJsr && instruction.op() == Op::kAconstNull) {
      frame.pop_reference();
      frame.push({Type::kReturnAddress, to_number(original.next())});
    } else if (original.op() == Op::kRet) {
      Type address(Type::kReturnAddress, method.original_offset(instruction.branch_target()));
      frame.checked_local(original.local(), address);
    }
  }

  void flow(Edge /*edge*/, Bci target, const Frame& incoming) override {
    if (context.has_failed() || !context.check_memory()) return;
    Junction& junction = *junction_at(target);
    bool has_changed = junction.is_reached ? merge(junction, incoming) : reach(junction, incoming);
    if (has_changed && !std::exchange(junction.is_pending, true)) pending_.push(target);
  }

  bool reach(Junction& junction, const Frame& incoming) {
    if (incoming.stack.size() > context.method.max_stack) {
      return context.reject(Problem{"Operand stack overflow", "Exceeded max stack size."});
    }
    junction = {context.arena.copy(incoming.locals), context.arena.copy(incoming.stack),
                incoming.is_this_uninitialized, true};
    return true;
  }

  // Returns whether the junction changed.
  bool merge(Junction& junction, const Frame& incoming) {
    if (junction.stack.size() != incoming.stack.size()) {
      return context.reject(fmt::format("Inconsistent stack height {} != {}", incoming.stack.size(),
                                        junction.stack.size()));
    }
    bool has_changed = incoming.is_this_uninitialized && !junction.is_this_uninitialized;
    junction.is_this_uninitialized |= incoming.is_this_uninitialized;
    auto merge_slot = [&](Type& slot, Type type) {
      Type merged = types.merge(slot, type);
      has_changed |= std::exchange(slot, merged) != merged;
    };
    for (size_t i = 0; i < junction.locals.size(); i++) {
      merge_slot(junction.locals[i], incoming.local(i));
    }
    for (size_t i = 0; i < junction.stack.size(); i++) {
      merge_slot(junction.stack[i], incoming.stack[i]);
      if (junction.stack[i] == Type::kTop) return context.reject("Mismatched stack types");
    }
    return has_changed;
  }

  std::span<const uint8_t> code_;
  std::span<const uint8_t> original_code_;  // Only if it has subroutines.
  std::span<Junction*> junctions_;          // By Bci.
  // Earliest first, which settles most junctions before they are run.
  std::priority_queue<Bci, std::vector<Bci>, std::greater<>> pending_;
};

}  // namespace

void infer_types(MethodContext& context) { TypeInferrer(context).infer(); }

}  // namespace bromo::verification
