#include "compiler/builder/method_flow.h"

#include <algorithm>

namespace bromo::ir {
namespace {

constexpr uint32_t kMaxLoopDepth = 63;
constexpr uint32_t kMaxVisitsPerBlock = 8;

uint64_t low_bits(uint32_t count) { return (uint64_t{1} << count) - 1; }

bool is_profiled(Op op) {
  return op == Op::kInvokevirtual || op == Op::kInvokeinterface || op == Op::kCheckcast ||
         op == Op::kInstanceof;
}

}  // namespace

MethodFlow::MethodFlow(const Method& method, Bci entry, Arena& arena)
    : blocks(*method.shape),
      liveness(*method.holder->shape, *method.shape, blocks),
      loops(blocks, arena),
      shape_(*method.shape),
      first_visit_(arena.array(blocks.size(), kNone)) {
  if (loops.max_depth() > kMaxLoopDepth) return;
  order_visits(blocks.index_at(entry), arena);
  scan_instructions();
}

uint64_t MethodFlow::side_entries_after(const Visit& from, uint32_t block) const {
  uint64_t staying = low_bits(loops.common_depth(from.block, block));
  uint64_t enclosing = low_bits(loops.depth(block) - (loops.is_header(block) ? 1 : 0));
  return (from.side_entries | ~staying) & enclosing;
}

uint32_t MethodFlow::find(uint32_t block, uint64_t side_entries) const {
  uint32_t index = first_visit_[block];
  while (index != kNone && visits_[index].side_entries != side_entries) {
    index = visits_[index].next_of_block;
  }
  return index;
}

uint32_t MethodFlow::follow(uint32_t from_visit, uint32_t block) const {
  return find(block, side_entries_after(visits_[from_visit], block));
}

bool MethodFlow::is_in_loop_of(uint32_t visit, uint32_t header) const {
  uint32_t loop = visits_[header].block;
  return loops.common_depth(visits_[visit].block, loop) == loops.depth(loop) &&
         (visits_[visit].side_entries & low_bits(loops.depth(loop))) == 0;
}

uint32_t MethodFlow::size_of_loop(uint32_t loop) const {
  uint32_t size = 0;
  for (uint32_t block = 0; block < blocks.size(); block++) {
    if (loops.common_depth(block, loop) != loops.depth(loop)) continue;
    size += to_number(blocks[block].end) - to_number(blocks[block].start);
  }
  return size;
}

void MethodFlow::order_visits(uint32_t entry, Arena& arena) {
  struct Step {
    uint32_t visit, edges_left;
  };
  ArenaVector<Step> path;
  auto reach = [&](Visit from, uint32_t block) {
    uint64_t side_entries = side_entries_after(from, block);
    if (find(block, side_entries) != kNone) return;
    path.push_back(arena, {visits_.size(), edge_count(blocks[block])});
    visits_.push_back(arena, {block, first_visit_[block], side_entries});
    first_visit_[block] = visits_.size() - 1;
  };
  reach({.block = kNone}, entry);
  while (!path.empty()) {
    if (visits_.size() > kMaxVisitsPerBlock * blocks.size()) return order_.clear();
    Step& step = path.back();
    Visit from = visits_[step.visit];
    if (step.edges_left == 0) {
      order_.push_back(arena, path.pop_back().visit);
      continue;
    }
    // Handlers are searched first and then jump targets, so that the order follows the code.
    const BytecodeBlock& block = blocks[from.block];
    uint32_t left = --step.edges_left;
    bool is_handler = left >= block.successors.size();
    reach(from, is_handler ? edge_target(blocks, block, left)
                           : block.successors[block.successors.size() - 1 - left]);
  }
  std::ranges::reverse(order_);
}

void MethodFlow::scan_instructions() {
  has_choices_ = blocks.size() > 1;
  if (loops.max_depth() > 0) assigned_.resize(blocks.size(), SlotSet(shape_.max_locals));
  for (uint32_t index = 0; index < blocks.size(); index++) {
    if (has_choices_ && loops.depth(index) == 0) continue;
    for (Instruction instruction : blocks.instructions(blocks[index])) {
      has_choices_ |= is_profiled(instruction.op());
      if (!instruction.is_store() && instruction.op() != Op::kIinc) continue;
      for (uint32_t loop = loops.innermost_loop(index); loop != kNone; loop = loops.parent(loop)) {
        assigned_[loop].add(instruction.local());
      }
    }
  }
}

std::optional<int> MethodFlow::monitor_depth_at(uint32_t block) const {
  std::vector<std::optional<int>> depths(blocks.size());
  std::vector<uint32_t> pending;
  bool do_paths_agree = true;
  auto reach = [&](uint32_t next, int depth) {
    if (!depths[next]) pending.push_back(next);
    do_paths_agree &= depth >= 0 && depths[next].value_or(depth) == depth;
    depths[next] = depth;
  };
  reach(0, 0);
  while (!pending.empty()) {
    const BytecodeBlock& current = blocks[pending.back()];
    int depth = *depths[pending.back()];
    pending.pop_back();
    for (uint32_t handler : current.handlers) {
      reach(blocks.index_of_handler(handler), depth);
      if (shape_.handlers[handler].catch_type == CpIndex{0}) break;
    }
    for (Instruction instruction : blocks.instructions(current)) {
      depth += (instruction.op() == Op::kMonitorenter) - (instruction.op() == Op::kMonitorexit);
    }
    for (uint32_t next : current.successors) reach(next, depth);
  }
  return do_paths_agree ? depths[block] : std::nullopt;
}

}  // namespace bromo::ir
