#include "classfile/basic_blocks.h"

#include <algorithm>
#include <numeric>
#include <utility>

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
  find_successors();
  if (!method.handlers.empty()) find_handlers();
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

void BytecodeBlocks::find_successors() {
  std::vector<uint32_t> latest_predecessors(size(), UINT32_MAX);
  std::vector<uint32_t> starts(size() + 1);  // Of each block's part of `successors_`.
  successors_.reserve(2 * blocks_.size());
  for (uint32_t index = 0; index < size(); index++) {
    auto add_successor = [&](Bci target) {
      uint32_t successor = index_at(target);
      bool is_new = std::exchange(latest_predecessors[successor], index) != index;
      if (is_new) successors_.push_back(successor);
    };
    Instruction last(method_.code.span(), blocks_[index].last);
    last.for_each_target(add_successor);
    // Unreachable code may run off the end of an old class's method.
    if (last.falls_through() && index + 1 < size()) add_successor(last.next());
    starts[index + 1] = static_cast<uint32_t>(successors_.size());
  }
  // Only now has `successors_` stopped moving.
  for (uint32_t index = 0; index < size(); index++) {
    blocks_[index].successors = {successors_.data() + starts[index],
                                 successors_.data() + starts[index + 1]};
  }
}

// A counting sort by block, so a handler costs only as much as the blocks that it covers.
void BytecodeBlocks::find_handlers() {
  auto for_each_covered_block = [&](auto visit) {
    for (uint32_t handler = 0; handler < method_.handlers.size(); handler++) {
      const ExceptionHandler& range = method_.handlers[handler];
      for (Bci bci = range.start; bci < range.end; bci = blocks_[index_at(bci)].end) {
        visit(index_at(bci), handler);
      }
    }
  };
  std::vector<uint32_t> starts(size() + 1);  // Of each block's part of `handlers_`.
  for_each_covered_block([&](uint32_t block, uint32_t /*handler*/) { starts[block + 1]++; });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  handlers_.resize(starts.back());
  for_each_covered_block([&](uint32_t block, uint32_t handler) {
    size_t count = blocks_[block].handlers.size();
    handlers_[starts[block] + count] = handler;
    blocks_[block].handlers = {&handlers_[starts[block]], count + 1};
  });
}

}  // namespace bromo
