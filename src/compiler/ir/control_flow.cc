#include "compiler/ir/control_flow.h"

#include <algorithm>

namespace bromo::ir {
namespace {

constexpr uint32_t kUnvisited = UINT32_MAX;
// A loop that was never seen to end is taken to run this often.
constexpr float kMaxIterations = 1000;
constexpr float kMinFrequency = 1e-9F, kMaxFrequency = 1e12F;

void number_blocks(Graph& graph) {
  for (uint32_t i = 0; i < graph.blocks.size(); i++) graph.blocks[i]->id = i;
}

// The likelier side of a branch is visited last, which puts it right after the branch.
Block* successor_to_visit(const Block* block, uint32_t remaining) {
  bool is_swapped = block->last()->is(Opcode::kBranch) && block->last()->probability < 0.5F;
  return block->successors[is_swapped ? 1 - remaining : remaining];
}

void sort_in_reverse_postorder(Graph& graph) {
  struct Step {
    Block* block;
    uint32_t remaining;
  };
  Arena& arena = graph.arena();
  ArenaVector<Block*> order;
  ArenaVector<Step> path;
  order.reserve(arena, graph.blocks.size());
  auto enter = [&](Block* block) {
    block->id = 0;
    path.push_back(arena, {block, block->successors.size()});
  };
  for (Block* block : graph.blocks) block->id = kUnvisited;
  enter(graph.entry());
  while (!path.empty()) {
    Step& step = path.back();
    if (step.remaining == 0) {
      order.push_back(arena, path.pop_back().block);
    } else if (Block* next = successor_to_visit(step.block, --step.remaining);
               next->id == kUnvisited) {
      enter(next);
    }
  }
  for (Block* block : graph.blocks) {
    while (block->id == kUnvisited && !block->successors.empty()) graph.remove_edge(block, 0);
  }
  std::reverse(order.begin(), order.end());
  graph.blocks = order;
}

bool can_absorb_successor(const Block* block) {
  if (!block->last()->is(Opcode::kJump)) return false;
  const Block* next = block->successors.front();
  return next->predecessors.size() == 1 && next->phis.empty();
}

void join_straight_lines(Graph& graph) {
  for (Block* block : graph.blocks) {
    while (!block->nodes.empty() && can_absorb_successor(block)) {
      Block* next = block->successors.front();
      block->nodes.pop_back();
      for (Node* node : next->nodes) graph.append(block, node);
      next->nodes.clear();
      block->successors = next->successors;
      for (Block* after : next->successors) {
        after->predecessors[after->predecessors.index_of(next)] = block;
      }
    }
  }
  graph.blocks.erase_if([](const Block* block) { return block->nodes.empty(); });
}

bool is_back_edge(const Block* from, const Block* to) { return from->id >= to->id; }

// Back edges of a reducible graph change no dominator, so one pass is enough.
void find_dominators(Graph& graph) {
  for (Block* block : graph.blocks) {
    Block* dominator = nullptr;
    for (Block* from : block->predecessors) {
      if (is_back_edge(from, block)) continue;
      dominator = dominator == nullptr ? from : common_dominator(dominator, from);
    }
    block->dominator = dominator;
    block->dominator_depth = dominator == nullptr ? 0 : dominator->dominator_depth + 1;
  }

  std::span<uint32_t> subtree_size = graph.arena().array<uint32_t>(graph.blocks.size(), 1);
  for (uint32_t i = graph.blocks.size(); i-- > 1;) {
    subtree_size[graph.blocks[i]->dominator->id] += subtree_size[i];
  }
  // A block's range grows to its full size as its children take their parts.
  for (Block* block : graph.blocks) {
    block->dominator_entry = block->dominator == nullptr ? 0 : block->dominator->dominator_exit;
    block->dominator_exit = block->dominator_entry + 1;
    if (block->dominator != nullptr) block->dominator->dominator_exit += subtree_size[block->id];
  }
}

// Walks back from the back edges, stepping over the inner loops that were found already.
void find_loop_at(Graph& graph, Block* header, ArenaVector<Block*>& pending) {
  Arena& arena = graph.arena();
  for (Block* from : header->predecessors) {
    if (is_back_edge(from, header)) pending.push_back(arena, from);
  }
  if (pending.empty()) return;
  Loop* loop = arena.make<Loop>(Loop{.header = header});
  header->loop = loop;
  while (!pending.empty()) {
    Block* block = pending.pop_back();
    if (block->loop == nullptr) {
      block->loop = loop;
      for (Block* from : block->predecessors) pending.push_back(arena, from);
      continue;
    }
    Loop* inner = block->loop;
    while (inner->parent != nullptr) inner = inner->parent;
    if (inner == loop) continue;
    inner->parent = loop;
    loop->has_inner_loop = true;
    pending.push_back(arena, inner->preheader());
  }
}

void find_loops(Graph& graph) {
  for (Block* block : graph.blocks) block->loop = nullptr;
  ArenaVector<Block*> pending;
  for (uint32_t i = graph.blocks.size(); i-- > 0;) find_loop_at(graph, graph.blocks[i], pending);
}

// `members` are the blocks directly in `loop`, and the headers of the loops directly in it.
void place_blocks(Graph& graph, Loop* loop, ArenaVector<Block*> members) {
  for (Block* block : members) {
    if (block->loop == loop) {
      graph.blocks.push_back(graph.arena(), block);
      continue;
    }
    Loop* inner = block->loop;
    inner->depth = loop == nullptr ? 1 : loop->depth + 1;
    graph.loops.push_back(graph.arena(), inner);
    uint32_t first = graph.blocks.size();
    place_blocks(graph, inner, inner->blocks);
    inner->blocks.assign(graph.arena(), graph.blocks.span().subspan(first));
  }
}

void keep_loops_together(Graph& graph) {
  ArenaVector<Block*> outermost;
  auto add = [&](Loop* loop, Block* block) {
    (loop == nullptr ? outermost : loop->blocks).push_back(graph.arena(), block);
  };
  for (Block* block : graph.blocks) {
    add(block->loop, block);
    if (block->is_loop_header()) add(block->loop->parent, block);
  }
  graph.blocks.clear();
  graph.loops.clear();
  place_blocks(graph, nullptr, outermost);
}

// Frequencies relative to the first of `blocks`. `iterations` is by loop header.
void spread_frequency(std::span<Block*> blocks, std::span<const float> iterations) {
  for (Block* block : blocks) block->frequency = 0;
  blocks.front()->frequency = 1;
  for (Block* block : blocks) {
    block->frequency =
        std::clamp(block->frequency * iterations[block->id], kMinFrequency, kMaxFrequency);
    for (uint32_t i = 0; i < block->successors.size(); i++) {
      Block* to = block->successors[i];
      if (!is_back_edge(block, to)) to->frequency += block->frequency * block->probability_of(i);
    }
  }
}

// Wu and Larus, "Static Branch Frequency and Program Profile Analysis" (1994).
void estimate_frequencies(Graph& graph) {
  std::span<float> iterations = graph.arena().array<float>(graph.blocks.size(), 1);
  for (uint32_t i = graph.loops.size(); i-- > 0;) {
    const Loop* loop = graph.loops[i];
    spread_frequency(loop->blocks.span(), iterations);
    float repeats = 0;
    for (Block* from : loop->header->predecessors.span().subspan(1)) repeats += from->frequency;
    iterations[loop->header->id] = 1 / std::max(1 - repeats, 1 / kMaxIterations);
  }
  spread_frequency(graph.blocks.span(), iterations);
}

}  // namespace

Block* common_dominator(Block* a, Block* b) {
  while (a != b) {
    if (a->dominator_depth < b->dominator_depth) std::swap(a, b);
    a = a->dominator;
  }
  return a;
}

void analyze_control_flow(Graph& graph) {
  sort_in_reverse_postorder(graph);
  join_straight_lines(graph);
  number_blocks(graph);
  find_dominators(graph);
  find_loops(graph);
  keep_loops_together(graph);
  number_blocks(graph);
  estimate_frequencies(graph);
}

}  // namespace bromo::ir
