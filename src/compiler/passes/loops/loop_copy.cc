#include "compiler/passes/loops/loop_copy.h"

#include <map>
#include <utility>

#include "compiler/ir/control_flow.h"
#include "compiler/ir/marks.h"
#include "compiler/ir/renamer.h"
#include "compiler/passes/loops/loops.h"
#include "compiler/passes/passes.h"

namespace bromo::ir {
namespace {

constexpr uint32_t kMaxNodes = 120;
constexpr float kLeastIterations = 6;
// For each run of the method.
constexpr float kLeastFrequency = 4;

uint32_t size_of(const Loop& loop) {
  uint32_t size = 0;
  for (const Block* block : loop.blocks) size += block->nodes.size();
  return size;
}

// A phi could be spilled, and a virtual thread's frame must not hold the address of its carrier.
void hoist_current_thread(Graph& graph, Block* block, const Loop& loop) {
  block->nodes.erase_if([&](Node* node) {
    if (node->is(Opcode::kCurrentThread)) graph.insert_before_end(loop.preheader(), node);
    return node->block != block;
  });
}

// Finds what stands for a value of the loop in a block after it, by searching back to the exits. It
// puts a phi in each merge on the way, and most of those turn out to be redundant.
class ValuesAfterLoop {
 public:
  ValuesAfterLoop(Graph& graph, const LoopCopy& copy) : graph_(graph), copy_(copy) {}

  Node* value_in(Block* block, Node* value) {
    if (copy_.twin_of(value) == value) return value;
    while (block->predecessors.size() == 1) block = block->predecessors.front();
    Node*& phi = phis_[{block->id, value->id}];
    if (phi == nullptr) {
      phi = graph_.new_phi(block, value->type);
      phi->bits = kPhiOfCopies;
      phi->range = value->range;
      phi->info = value->info;
      unfilled_.emplace_back(phi, value);
    }
    return phi;
  }

  void fill_phis() {
    while (!unfilled_.empty()) {
      auto [phi, value] = unfilled_.back();
      unfilled_.pop_back();
      const ArenaVector<Block*>& sources = phi->block->predecessors;
      if (bool is_exit = copy_.twin_of(sources.front()) != sources.front(); is_exit) {
        for (Node* input : {value, copy_.twin_of(value)})
          phi->inputs.push_back(graph_.arena(), input);
        continue;
      }
      for (Block* from : sources) phi->inputs.push_back(graph_.arena(), value_in(from, value));
    }
  }

 private:
  Graph& graph_;
  const LoopCopy& copy_;
  std::map<std::pair<uint32_t, uint32_t>, Node*> phis_;  // By the ids of block and value.
  std::vector<std::pair<Node*, Node*>> unfilled_;
};

}  // namespace

bool is_worth_copying(const Loop& loop) {
  return !loop.has_inner_loop && size_of(loop) <= kMaxNodes &&
         loop.header->frequency >= kLeastFrequency &&
         iterations_per_entry(loop) >= kLeastIterations;
}

const Loop* busiest_to_copy(const Graph& graph, bool (*would_gain)(const Loop&)) {
  const Loop* busiest = nullptr;
  for (const Loop* loop : graph.loops) {
    if (!is_worth_copying(*loop) || !would_gain(*loop)) continue;
    if (busiest == nullptr || loop->header->frequency > busiest->header->frequency) busiest = loop;
  }
  return busiest;
}

LoopCopy::LoopCopy(Graph& graph, const Loop& loop)
    : graph_(graph), originals_(loop.blocks.begin(), loop.blocks.end()) {
  for (Block* block : loop.blocks) {
    hoist_current_thread(graph, block, loop);
    for (Block* next : block->successors) {
      if (loop.contains(next)) continue;
      originals_.push_back(next);
      split_exit(next);
    }
  }
  std::vector<Block*> all(graph.blocks.begin(), graph.blocks.end());
  copy_blocks();
  for (Block* block : originals_) connect_twin(block);
  std::ranges::copy_if(all, std::back_inserter(outside_),
                       [&](Block* block) { return twin_of(block) == block; });
}

Block* LoopCopy::twin_of(Block* block) const {
  bool has_twin = block->id < twin_blocks_.size() && twin_blocks_[block->id] != nullptr;
  return has_twin ? twin_blocks_[block->id] : block;
}

Node* LoopCopy::twin_of(Node* node) const {
  bool has_twin = node->id < twin_nodes_.size() && twin_nodes_[node->id] != nullptr;
  return has_twin ? twin_nodes_[node->id] : node;
}

// Leaves in the block only what must follow its edge directly. A new one gets the rest.
void LoopCopy::split_exit(Block* exit) {
  Block* rest = graph_.new_block();
  for (Node* node : std::exchange(exit->nodes, {})) {
    graph_.append(node->is(Opcode::kCaughtException) ? exit : rest, node);
  }
  rest->successors = std::exchange(exit->successors, {});
  for (Block* next : rest->successors) next->predecessors[next->predecessors.index_of(exit)] = rest;
  graph_.jump(exit, rest);
}

void LoopCopy::copy_blocks() {
  twin_blocks_.resize(graph_.blocks.size());
  twin_nodes_.resize(graph_.node_count());
  for (const Block* block : originals_) {
    Block* twin = twin_blocks_[block->id] = graph_.new_block();
    for (const Node* phi : block->phis) {
      twin->phis.push_back(graph_.arena(), twin_nodes_[phi->id] = graph_.clone(*phi));
      twin->phis.back()->block = twin;
    }
    for (const Node* node : block->nodes) {
      twin_nodes_[node->id] = graph_.append(twin, graph_.clone(*node));
    }
  }
  auto new_name = [&](Node* value) { return twin_of(value); };
  Renamer renamer(graph_, new_name);
  for (Node* twin : twin_nodes_) {
    if (twin != nullptr) renamer.rename_uses(*twin);
  }
}

void LoopCopy::connect_twin(Block* block) {
  Block* twin = twin_of(block);
  for (Block* from : block->predecessors)
    twin->predecessors.push_back(graph_.arena(), twin_of(from));
  for (Block* next : block->successors) {
    twin->successors.push_back(graph_.arena(), twin_of(next));
    if (twin_of(next) == next) next->predecessors.push_back(graph_.arena(), twin);
  }
}

void LoopCopy::finish() {
  ValuesAfterLoop values(graph_, *this);
  std::vector<Node*> phis;
  for (const Block* block : outside_)
    phis.insert(phis.end(), block->phis.begin(), block->phis.end());
  for (Node* phi : phis) {
    for (uint32_t edge = 0; edge < phi->inputs.size(); edge++) {
      phi->inputs[edge] = values.value_in(phi->block->predecessors[edge], phi->input(edge));
    }
  }
  for (Block* block : outside_) {
    auto new_name = [&](Node* value) { return values.value_in(block, value); };
    Renamer renamer(graph_, new_name);
    for (Node* node : block->nodes) renamer.rename_uses(*node);
  }
  values.fill_phis();
  remove_redundant_phis(graph_);
  analyze_control_flow(graph_);
}

}  // namespace bromo::ir
