// The basic blocks of a verified method's execution form.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "classfile/instruction.h"
#include "classfile/shape.h"

namespace bromo {

// A block ends at a jump, before a jump's target or a handler, and wherever a handler's range
// starts or ends, so all of its instructions have the same handlers. Calls do not end blocks.
struct BytecodeBlock {
  Bci start, end;
  Bci last;  // Where its final instruction starts.
  // Indices of blocks, without repeats: jump targets first, then the block that it falls into.
  std::span<const uint32_t> successors;
  // Indices into MethodShape::handlers of those that cover it, in the order they are searched.
  std::span<const uint32_t> handlers;
  bool is_handler = false;
};

// In the order of the code, unreachable blocks included. Block 0 is the entry.
class BytecodeBlocks {
 public:
  explicit BytecodeBlocks(const MethodShape& method);
  BytecodeBlocks(const BytecodeBlocks&) = delete;
  BytecodeBlocks& operator=(const BytecodeBlocks&) = delete;

  uint32_t size() const { return static_cast<uint32_t>(blocks_.size()); }
  const BytecodeBlock& operator[](uint32_t index) const { return blocks_[index]; }
  auto begin() const { return blocks_.begin(); }
  auto end() const { return blocks_.end(); }

  // The index of the block that contains `bci`.
  uint32_t index_at(Bci bci) const { return index_by_bci_[to_number(bci)]; }
  // The index of the block at which an entry of MethodShape::handlers begins to run.
  uint32_t index_of_handler(uint32_t handler) const {
    return index_at(method_.handlers[handler].handler);
  }
  Instructions instructions(const BytecodeBlock& block) const {
    return {method_.code.span(), block.start, block.end};
  }

 private:
  void split();
  void find_successors();
  void find_handlers();

  const MethodShape& method_;
  std::vector<BytecodeBlock> blocks_;
  std::vector<uint32_t> index_by_bci_;
  std::vector<uint32_t> successors_, handlers_;  // What the blocks' spans point into.
};

}  // namespace bromo
