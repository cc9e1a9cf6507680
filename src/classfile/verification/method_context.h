// What every stage of verifying one method shares. It keeps the first problem found and ignores the
// rest, so a stage may carry on with harmless values and test `has_failed` once per instruction.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "base/arena.h"
#include "classfile/shape.h"
#include "classfile/verification/type_table.h"
#include "classfile/verifier.h"

namespace bromo::verification {

// The types of a frame at one point. A long or double fills two slots.
struct Frame {
  Type local(size_t index) const { return index < locals.size() ? locals[index] : Type::kTop; }

  std::span<const Type> locals;  // Any further ones are top.
  std::span<const Type> stack;
  bool is_this_uninitialized = false;
};

struct StackMapFrame {
  Bci bci;
  Frame frame;
};

struct Problem {
  std::string headline;
  std::string reason = "Error exists in the bytecode";
  std::optional<Frame> current;
  std::optional<StackMapFrame> expected;
  Verdict::Kind kind = Verdict::Kind::kVerifyError;
  Bci bci{};
};

class MethodContext {
 public:
  MethodContext(const ClassShape& shape, const MethodShape& method, TypeTable& types)
      : shape(shape), method(method), types(types) {}

  bool has_failed() const { return problem_.has_value(); }
  const std::optional<Problem>& problem() const { return problem_; }
  // These blame the instruction at `bci`, and return false.
  [[gnu::cold]] bool reject(Problem problem);
  [[gnu::cold]] bool reject(std::string_view headline);
  [[gnu::cold]] bool reject_format(std::string_view message);
  // Many frames of many locals could fill the memory.
  bool check_memory();

  bool starts_instruction(Bci at) const {
    return to_number(at) < instruction_starts.size() && instruction_starts[to_number(at)];
  }
  Frame copy_of(const Frame& frame) {
    return {arena.copy(frame.locals), arena.copy(frame.stack), frame.is_this_uninitialized};
  }

  const ClassShape& shape;
  const MethodShape& method;
  TypeTable& types;
  Arena arena;
  Bci bci{};
  std::span<bool> instruction_starts;  // By Bci. Filled in with the static constraints.

 private:
  std::optional<Problem> problem_;
};

}  // namespace bromo::verification
