#include "classfile/basic_blocks.h"

#include <algorithm>

namespace bromo {
namespace {

// By Bci, whether a block starts there.
std::vector<uint8_t> find_block_starts(const MethodShape& method) {
  std::vector<uint8_t> starts(method.code.size() + 1);
  auto mark = [&](Bci bci) { starts[to_number(bci)] = 1; };
  mark(Bci{0});
  for (Instruction instruction : Instructions(method.code.span())) {
    if (!instruction.ends_block()) continue;
    instruction.for_each_target(mark);
    mark(instruction.next());
  }
  for (const ExceptionHandler& handler : method.handlers) {
    mark(handler.start);
    mark(handler.end);
    mark(handler.handler);
  }
  return starts;
}

}  // namespace

BytecodeBlocks::BytecodeBlocks(const MethodShape& method)
    : method_(method), index_by_bci_(method.code.size()) {
  split();
  connect();
}

void BytecodeBlocks::split() {
  std::vector<uint8_t> starts = find_block_starts(method_);
  blocks_.reserve(std::ranges::count(starts, 1));
  for (Instruction instruction : Instructions(method_.code.span())) {
    Bci bci = instruction.bci();
    if (starts[to_number(bci)] != 0) blocks_.push_back({.start = bci});
    blocks_.back().last = bci;
    blocks_.back().end = instruction.next();
    std::fill_n(&index_by_bci_[to_number(bci)], instruction.length(), size() - 1);
  }
  for (const ExceptionHandler& handler : method_.handlers) {
    blocks_[index_at(handler.handler)].is_handler = true;
  }
}

void BytecodeBlocks::connect() {
  struct Counts {
    size_t successors = 0, handlers = 0;
    uint32_t latest_predecessor = UINT32_MAX;
  };
  std::vector<Counts> counts(size());
  edges_.reserve(2 * blocks_.size());
  for (uint32_t index = 0; index < size(); index++) {
    const BytecodeBlock& block = blocks_[index];
    auto add_successor = [&](Bci target) {
      uint32_t successor = index_at(target);
      if (counts[successor].latest_predecessor == index) return;
      counts[successor].latest_predecessor = index;
      edges_.push_back(successor);
      counts[index].successors++;
    };
    Instruction last(method_.code.span(), block.last);
    last.for_each_target(add_successor);
    // Unreachable code may run off the end of an old class's method.
    if (last.falls_through() && index + 1 < size()) add_successor(block.end);
    for (uint32_t i = 0; i < method_.handlers.size(); i++) {
      const ExceptionHandler& handler = method_.handlers[i];
      if (block.start < handler.start || block.start >= handler.end) continue;
      edges_.push_back(i);
      counts[index].handlers++;
    }
  }
  // Only now has `edges_` stopped moving.
  std::span<const uint32_t> rest = edges_;
  for (uint32_t index = 0; index < size(); index++) {
    blocks_[index].successors = rest.first(counts[index].successors);
    blocks_[index].handlers = rest.subspan(counts[index].successors, counts[index].handlers);
    rest = rest.subspan(counts[index].successors + counts[index].handlers);
  }
}

}  // namespace bromo
