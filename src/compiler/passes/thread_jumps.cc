// Jump threading. A merge forgets what each path knew, and a branch after it asks again. A path
// that knows the answer gets its own copy of the merge's few nodes, and goes straight on.
//
//   b1: jump -> b3                         b1: jump -> b4
//   b3: v1 = phi 0, v0             =>      b3: branch equal v0, 0 -> b4, b5
//       branch equal v1, 0 -> b4, b5
//
// Blocks are visited in order, so the merge that this makes at b4 can be threaded in its turn. Loop
// headers never are, which keeps the graph reducible. The test no longer dominates what relied on
// it, so no load may be moved after this pass.
#include <vector>

#include "compiler/ir/control_flow.h"
#include "compiler/ir/copied_values.h"
#include "compiler/passes/passes.h"
#include "compiler/simplify/knowledge.h"

namespace bromo::ir {
namespace {

using enum Opcode;

// In nodes to copy, for a path that runs this often for each run of the method, and for others.
constexpr float kCommonFrequency = 0.05F;
constexpr uint32_t kMaxCommonSize = 12, kMaxRareSize = 2;
// Profiles need not add up, so what is left of a branch is not trusted to be more certain.
constexpr float kDoubt = 0.02F;

// A phi could be spilled, and a virtual thread's frame must not hold the address of its carrier.
bool can_copy(const Node* node) {
  return (node->has(kPure) && !node->is(kCurrentThread)) || node->is(kLoad) || node->is(kStore) ||
         node->is(kGuard);
}

std::span<Node*> body_of(const Block& block) {
  return block.nodes.span().first(block.nodes.size() - 1);
}

bool is_small_merge(const Block& block) {
  return block.predecessors.size() > 1 && !block.is_loop_header() &&
         body_of(block).size() <= kMaxCommonSize && std::ranges::all_of(body_of(block), can_copy);
}

// Whether it ends with a branch, or does nothing but lead to such a merge.
bool may_be_threaded(const Block* block) {
  while (is_small_merge(*block) && block->nodes.front()->is(kJump)) block = block->successors[0];
  return is_small_merge(*block) && block->last()->is(kBranch);
}

void remove_flow(Block& merge, uint32_t successor, float flow) {
  float before = merge.frequency;
  merge.frequency = std::max(before - flow, before * kDoubt);
  if (!merge.last()->is(kBranch)) return;
  float& probability = merge.last()->probability;
  float holding = before * probability - (successor == 0 ? flow : 0);
  probability = std::clamp(holding / merge.frequency, std::min(probability, kDoubt),
                           std::max(probability, 1 - kDoubt));
}

class Threader {
 public:
  explicit Threader(Graph& graph) : graph_(graph), copies_(graph) {}

  bool run() {
    std::vector<Block*> order(graph_.blocks.begin(), graph_.blocks.end());
    for (Block* block : order) {
      find_dominator(block);
      copies_.update_uses_in(block);
      if (may_be_threaded(block)) thread_paths(block);
      finish(block);
    }
    if (!has_changed_) return false;
    remove_redundant_phis(graph_);
    analyze_control_flow(graph_);
    return true;
  }

 private:
  static void find_dominator(Block* block) {
    if (block->predecessors.empty()) return;
    block->dominator = block->predecessors.front();
    if (!block->is_loop_header()) {
      for (Block* from : block->predecessors) {
        block->dominator = common_dominator(block->dominator, from);
      }
    }
    block->dominator_depth = block->dominator->dominator_depth + 1;
  }

  // Learns what holds at the end of the block, and on any new edges from it.
  void finish(Block* block) {
    find_dominator(block);
    copies_.update_phi_inputs_from(block);
    path_.move_to(graph_.arena(), block);
    if (const Block* from = block->dominator;
        block->predecessors.size() == 1 && from->last()->is(kBranch)) {
      Test test = Test::of(*from->last());
      knowledge_.learn(from->successors.front() == block ? test : test.negated());
    }
    for (const Node* node : block->nodes) {
      if (node->is(kGuard)) knowledge_.learn(Test::of(*node));
    }
    for (Block* next : block->successors) {
      if (is_new_edge(next)) finish(next);
    }
  }

  bool is_new_edge(const Block* block) const { return block->id >= original_block_count_; }

  // One path always stays, so no block becomes unreachable.
  void thread_paths(Block* merge) {
    for (uint32_t edge = merge->predecessors.size();
         edge-- > 0 && merge->predecessors.size() > 1;) {
      Block* from = merge->predecessors[edge];
      if (from->frequency < kCommonFrequency && body_of(*merge).size() > kMaxRareSize) continue;
      if (std::optional<uint32_t> successor = foresee(*merge, edge)) {
        bypass(from, merge, *successor);
      }
    }
  }

  std::optional<uint32_t> foresee(const Block& merge, uint32_t edge) {
    if (merge.last()->is(kJump)) return 0;
    path_.move_to(graph_.arena(), merge.predecessors[edge]);
    Test test = Test::of(*merge.last());
    test.left = value_on_edge(test.left, merge, edge);
    test.right = value_on_edge(test.right, merge, edge);
    if (test.left->is_constant() && !is_type_test(test.condition)) test = test.commuted();
    std::optional<bool> holds = knowledge_.decide(test);
    return holds ? std::optional<uint32_t>(*holds ? 0 : 1) : std::nullopt;
  }

  Node* value_on_edge(Node* value, const Block& merge, uint32_t edge) {
    if (value->is(kPhi) && value->block == &merge) value = value->input(edge);
    while (value->is(kPhi) && value->inputs.size() == 1) value = value->input(0);
    if (!value->is(kLoadClass)) return value;
    ReferenceInfo info = knowledge_.info_of(value_on_edge(value->input(0), merge, edge));
    return info.is_exact ? graph_.class_constant(info.cls) : value;
  }

  void bypass(Block* from, Block* merge, uint32_t successor) {
    Block* edge = merge->last()->is(kJump) ? merge : edge_block(merge, successor);
    Block* target = edge->successors.front();
    copies_.copy_into(from, merge);
    for (Node* phi : target->phis) {
      Node* input = phi->input(target->predecessors.index_of(edge));
      phi->inputs.push_back(graph_.arena(), copies_.value_in(from, input));
    }
    graph_.remove_edge(from, 0);
    graph_.add_edge(from, target);
    remove_flow(*merge, successor, from->frequency);
    if (edge != merge) edge->frequency = merge->frequency * merge->probability_of(successor);
    has_changed_ = true;
  }

  // A successor that is to be a merge needs a block on the edge from the branch.
  Block* edge_block(Block* from, uint32_t successor) {
    Block* target = from->successors[successor];
    if (is_new_edge(target)) return target;
    Block* edge = from->successors[successor] = graph_.new_block();
    edge->predecessors.push_back(graph_.arena(), from);
    target->predecessors.clear();
    graph_.jump(edge, target);
    return edge;
  }

  Graph& graph_;
  const uint32_t original_block_count_ = graph_.blocks.size();
  CopiedValues copies_;
  DominatorPath path_;
  Knowledge knowledge_{graph_.arena(), path_};
  bool has_changed_ = false;
};

}  // namespace

bool thread_jumps(Graph& graph) {
  return std::ranges::any_of(graph.blocks, may_be_threaded) && Threader(graph).run();
}

}  // namespace bromo::ir
