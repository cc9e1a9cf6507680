// The type of the value in each slot of a frame, by forward dataflow over a method's blocks.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "classfile/basic_blocks.h"
#include "classfile/shape.h"

namespace bromo {

// At one point of a method: the locals, and then the operand stack from its bottom.
// Types narrower than `int` count as kInt. A slot is kVoid if it is the second half of a long or
// double, if some path leaves it unset, or if paths disagree.
class SlotTypes {
 public:
  static SlotTypes unset(const MethodShape& method);
  static SlotTypes on_entry(const MethodShape& method);

  uint32_t size() const { return static_cast<uint32_t>(types_.size()); }
  BasicType operator[](uint32_t slot) const { return types_[slot]; }
  bool holds_value(uint32_t slot) const { return types_[slot] != BasicType::kVoid; }

  void execute(const ClassShape& shape, Instruction instruction);
  SlotTypes in_handler() const;
  // Says whether this changed.
  bool merge(const SlotTypes& other);

 private:
  void store(uint32_t local, BasicType type);
  void push(BasicType type);
  void pop(int slots);
  void shuffle(const Stack& stack);

  std::vector<BasicType> types_;
  uint32_t local_count_ = 0;
};

class SlotTypeFlow {
 public:
  // The arguments must outlive this.
  SlotTypeFlow(const ClassShape& shape, const MethodShape& method, const BytecodeBlocks& blocks);

  // Just before the instruction at `bci` runs. In code that is never reached, all are unset.
  SlotTypes before(Bci bci) const;

 private:
  const ClassShape& shape_;
  const MethodShape& method_;
  const BytecodeBlocks& blocks_;
  std::vector<std::optional<SlotTypes>> at_start_;
};

// For a single question about a method.
SlotTypes slot_types(const ClassShape& shape, const MethodShape& method, Bci bci);

}  // namespace bromo
