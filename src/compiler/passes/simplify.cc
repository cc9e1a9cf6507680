// Feeds the whole graph through an Emitter again. Unlike the builder, this knows what each loop
// writes and how its variables move, and it sees what other passes have uncovered.
//
// It also carries known values of memory through merges and around loops in phis, so a field that a
// loop updates is stored in each iteration but never loaded.
#include <utility>

#include "compiler/ir/control_flow.h"
#include "compiler/ir/uses.h"
#include "compiler/passes/passes.h"
#include "compiler/simplify/emitter.h"
#include "compiler/simplify/types.h"

namespace bromo::ir {
namespace {

// A sum has a range of its own only if it was shown not to overflow.
IntRange range_after_back_edge(const Node* phi, const Node* next, IntRange start) {
  bool is_step =
      next->is(Opcode::kAdd) && resolve(next->input(0)) == phi && next->range != IntRange{};
  IntRange step = is_step ? next->input(1)->range : IntRange{};
  if (step.min >= 0) return {start.min, next->range.max};
  if (step.max <= 0) return {next->range.min, start.max};
  return next->range;
}

class Simplifier {
 public:
  Simplifier(Graph& graph, Facts* facts, Lowering lowering)
      : graph_(graph), emit_(graph, facts, lowering) {}

  // Returns whether every test has been looked at with the constants that it now has.
  bool run() {
    for (Block* block : graph_.blocks) {
      if (is_reached(block)) visit(block);
      if (!is_reached(block) || !emit_.is_reachable()) keep_only_successor(block, nullptr);
    }
    if (!remove_redundant_phis(graph_)) apply_replacements(graph_);
    if (has_removed_edges_) analyze_control_flow(graph_);
    return std::ranges::none_of(tested_phis_,
                                [](Node* phi) { return resolve(phi)->is_constant(); });
  }

 private:
  static bool is_reached(const Block* block) {
    return block->id == 0 ||
           (!block->predecessors.empty() && block->predecessors.front()->id < block->id);
  }

  void visit(Block* block) {
    for (Node* phi : block->phis) {
      for (Node*& input : phi->inputs) input = resolve(input);
    }
    if (block->is_loop_header()) {
      infer_loop_phis(block);
      Writes writes = Writes::of(*block->loop);
      emit_.start(block, writes);
      if (!writes.is_everything()) carry_memory_around(*block->loop);
    } else {
      emit_.infer_phis(block);
      for (Node* phi : block->phis) {
        auto count = std::ranges::count(phi->inputs, phi->input(0));
        if (count == phi->inputs.size()) phi->replacement = phi->input(0);
      }
      emit_.start(block);
      if (block->predecessors.size() > 1) merge_memory(block);
    }

    ArenaVector<Node*> nodes = std::exchange(block->nodes, {});
    block->nodes.reserve(graph_.arena(), nodes.size());
    for (Node* node : nodes) {
      for (Node*& input : node->inputs) input = resolve(input);
      if (Block* taken = find_certain_successor(*node, *block)) {
        keep_only_successor(block, taken);
        node = graph_.new_node(Opcode::kJump, Type::kVoid);
      }
      if (node->is(Opcode::kJump)) close_memory_phis(block);
      if (Node* result = emit_.add(node); result != node) node->replacement = result;
    }
    for (const Node* node : block->nodes) note_tested_phis(*node);
  }

  void note_tested_phis(const Node& node) {
    if (!decides_path(node.opcode)) return;
    for (Node* operand : node.inputs) {
      if (operand->is(Opcode::kPhi)) tested_phis_.push_back(graph_.arena(), operand);
    }
  }

  Node* new_memory_phi(Block* block, const Node& access) {
    Node* phi = graph_.new_phi(block, type_of(access.access.type));
    phi->range = range_of(access.access.type);
    return phi;
  }

  void merge_memory(Block* block) {
    KnownMemory& known = emit_.memory_of(block);
    for (auto [access, first_value] : emit_.memory_of(block->predecessors.front()).entries()) {
      auto is_known_in = [&](const Block* from) { return emit_.memory_of(from).find(*access); };
      if (known.find(*access) || !std::ranges::all_of(block->predecessors, is_known_in)) continue;
      Node* phi = new_memory_phi(block, *access);
      for (const Block* from : block->predecessors) {
        phi->inputs.push_back(graph_.arena(), emit_.memory_of(from).find(*access));
      }
      known.remember(graph_.arena(), access, phi);
    }
  }

  static bool stores_to(const Loop& loop, const Node& place) {
    return std::ranges::any_of(loop.blocks, [&](const Block* block) {
      return std::ranges::any_of(block->nodes, [&](const Node* node) {
        return node->is(Opcode::kStore) && node->access.offset == place.access.offset &&
               resolve(node->base()) == place.base() && node->index() == place.index();
      });
    });
  }

  void carry_memory_around(const Loop& loop) {
    KnownMemory& known = emit_.memory_of(loop.header);
    for (auto [access, value] : emit_.memory_of(loop.preheader()).entries()) {
      if (known.find(*access) || !stores_to(loop, *access)) continue;
      Node* phi = new_memory_phi(loop.header, *access);
      phi->inputs.resize(graph_.arena(), loop.header->predecessors.size(), value);
      known.remember(graph_.arena(), access, phi);
      carried_.push_back(graph_.arena(), {access, phi});
    }
  }

  // The place was accessed before the loop, so it is safe to load if its value is not known.
  void close_memory_phis(Block* block) {
    if (!emit_.is_reachable()) return;
    Block* next = block->successors.front();
    for (auto [access, phi] : carried_) {
      if (phi->block != next) continue;
      phi->inputs[next->predecessors.index_of(block)] = emit_.add(new_load_like(graph_, *access));
    }
  }

  // Back edges are not visited yet, so only what holds of their values everywhere can be used.
  void infer_loop_phis(Block* header) {
    emit_.resume(header->predecessors.front());
    for (Node* phi : header->phis) {
      IntRange start = emit_.range_of(phi->input(0));
      IntRange range = start;
      ReferenceInfo info = emit_.info_of(phi->input(0));
      for (const Node* next : phi->inputs.span().subspan(1)) {
        if (next == phi) continue;
        range = either(range, range_after_back_edge(phi, next, start));
        info = either(info, next->info);
      }
      phi->range = both(phi->range, range);
      phi->info = both(phi->info, info);
    }
  }

  Block* find_certain_successor(Node& node, const Block& block) {
    if (!emit_.is_reachable()) return nullptr;
    if (node.is(Opcode::kBranch)) {
      Test test = Test::of(node);
      std::optional<bool> holds = emit_.decide(test);
      node.set_test(test);
      return holds ? block.successors[*holds ? 0 : 1] : nullptr;
    }
    if (!node.is(Opcode::kSwitch) || !node.input(0)->is(Opcode::kConstant)) return nullptr;
    auto found = std::ranges::find(node.table->cases, node.input(0)->bits, &SwitchTable::Case::key);
    return block.successors[found == node.table->cases.end() ? 0 : found->successor];
  }

  void keep_only_successor(Block* block, const Block* kept) {
    for (uint32_t i = block->successors.size(); i-- > 0;) {
      if (block->successors[i] == kept) continue;
      graph_.remove_edge(block, i);
      has_removed_edges_ = true;
    }
  }

  Graph& graph_;
  Emitter emit_;
  ArenaVector<KnownMemory::Entry> carried_;  // With the phis of loop headers.
  ArenaVector<Node*> tested_phis_;
  bool has_removed_edges_ = false;
};

}  // namespace

// A loop's phi turns out to be a constant only after its tests were seen. They must be folded,
// since a constant is not pinned: a load from null would leave the loop ahead of `null != null`.
bool simplify(Graph& graph, Facts* facts) {
  while (!Simplifier(graph, facts, Lowering::kOff).run()) {
  }
  return true;
}

bool simplify_and_lower(Graph& graph, Facts* facts) {
  Simplifier(graph, facts, Lowering::kOn).run();
  return true;
}

}  // namespace bromo::ir
