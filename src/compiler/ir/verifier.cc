#include "compiler/ir/verifier.h"

#include <fmt/core.h>

#include <vector>

#include "compiler/ir/text.h"

namespace bromo::ir {
namespace {

using enum Opcode;

bool needs_state(const Node& node) {
  return (node.opcode >= kNew && node.opcode <= kGuard) || node.is(kDeoptimize) ||
         (node.has(kCalls) && !is_leaf_call(node.opcode));
}

size_t successor_count(const Node& end) {
  if (end.is(kJump)) return 1;
  if (end.is(kSwitch)) return end.table->probabilities.size();
  return end.is(kBranch) || end.has(kCalls) ? 2 : 0;
}

bool has_right_types(const Node& node) {
  auto is = [&](size_t input, Type type) { return node.input(input)->type == type; };
  if (has_test(node.opcode)) {
    if (node.is(kSelect) && is_type_test(node.condition)) return false;
    bool is_on_object = is_type_test(node.condition) && node.condition < Condition::kSubtype;
    if (is_on_object) return is(0, Type::kReference) && is(1, Type::kInt);
    return is(1, node.input(0)->type) &&
           (!node.is(kSelect) || (is(2, node.type) && is(3, node.type)));
  }
  if (node.opcode >= kShl && node.opcode <= kRotateLeft) {
    return is(0, node.type) && is(1, Type::kInt);
  }
  if (node.is(kPhi) || (node.opcode >= kAdd && node.opcode <= kRound)) {
    return std::ranges::all_of(node.inputs, [&](Node* input) { return input->type == node.type; });
  }
  if (node.is(kStore)) return is(0, type_of(node.access.type));
  if (node.is(kLoadClass) || node.is(kArrayLength)) return is(0, Type::kReference);
  return true;
}

class Verifier {
 public:
  explicit Verifier(const Graph& graph) : graph_(graph), is_defined_(graph.node_count()) {}

  std::string run() {
    for (const Block* block : graph_.blocks) {
      check_edges(*block);
      for (const Node* phi : block->phis) define(*phi, *block);
      for (const Node* node : block->nodes) check_node(*node, *block);
    }
    for (const Block* block : graph_.blocks) {
      for (const Node* phi : block->phis) check_phi(*phi, *block);
    }
    return fault_;
  }

 private:
  void expect(bool holds, const Block& block, std::string_view what) {
    if (!holds && fault_.empty()) fault_ = fmt::format("b{}: {}", block.id, what);
  }
  void expect(bool holds, const Node& node, std::string_view what) {
    if (!holds && fault_.empty()) fault_ = fmt::format("{}: {}", to_text(node), what);
  }

  void check_edges(const Block& block) {
    expect(graph_.blocks[block.id] == &block, block, "its id is not its position");
    expect(!block.nodes.empty(), block, "it is empty");
    if (block.nodes.empty()) return;
    const Node& end = *block.last();
    expect(end.has(kEndsBlock) || end.has(kCalls), block, "nothing ends it");
    expect(block.successors.size() == successor_count(end), block, "wrong number of successors");
    for (const Block* to : block.successors) {
      expect(to->predecessors.contains(graph_.blocks[block.id]), block, "one-sided edge");
      expect(block.successors.size() == 1 || to->predecessors.size() == 1, block, "critical edge");
    }
    for (uint32_t i = 0; i < block.predecessors.size(); i++) {
      const Block* from = block.predecessors[i];
      expect(from->successors.contains(graph_.blocks[block.id]), block, "one-sided edge");
      bool is_back_edge = block.is_loop_header() && i > 0;
      expect(is_back_edge ? block.dominates(from) : from->id < block.id, block, "misplaced edge");
    }
  }

  void define(const Node& node, const Block& block) {
    expect(node.block == &block && !is_defined_[node.id], node, "it is in another block");
    expect(node.replacement == nullptr, node, "it was replaced");
    is_defined_[node.id] = true;
  }

  bool is_available(const Node* value, const Block& block) const {
    return value->is_constant() || (is_defined_[value->id] && value->type != Type::kVoid &&
                                    value->block->dominates(&block));
  }

  void check_node(const Node& node, const Block& block) {
    for (const Node* input : node.inputs) {
      expect(is_available(input, block), node, "an input is not available");
    }
    expect(has_right_types(node), node, "an input has the wrong type");
    expect(!node.has(kEndsBlock) || &node == block.last(), node, "it is not last");
    expect((node.state != nullptr) == needs_state(node), node, "missing or needless state");
    if (node.state != nullptr) check_state(node, block);
    define(node, block);
  }

  void check_state(const Node& node, const Block& block) {
    std::span<VirtualObject> objects = node.state->objects;
    for_each_value(*node.state, [&](const Node* value) {
      bool is_described = std::ranges::count(objects, value, &VirtualObject::identity) == 1;
      expect(value->is(kVirtualObject) ? is_described : is_available(value, block), node,
             "a value of its state is not available");
    });
  }

  void check_phi(const Node& phi, const Block& block) {
    expect(phi.inputs.size() == block.predecessors.size(), phi, "wrong number of inputs");
    expect(has_right_types(phi), phi, "an input has the wrong type");
    for (uint32_t i = 0; i < std::min(phi.inputs.size(), block.predecessors.size()); i++) {
      expect(is_available(phi.input(i), *block.predecessors[i]), phi, "an input is not available");
    }
  }

  const Graph& graph_;
  std::vector<bool> is_defined_;
  std::string fault_;
};

}  // namespace

std::string find_fault(const Graph& graph) { return Verifier(graph).run(); }

}  // namespace bromo::ir
