#include "compiler/ir/graph.h"

namespace bromo::ir {
namespace {

constexpr float kThrowProbability = 1e-4F;
constexpr size_t kFirstConstantTableSize = 32;

Node*& slot_for(std::span<Node*> table, Opcode opcode, Type type, int64_t bits) {
  constexpr uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;
  for (size_t index = static_cast<uint64_t>(bits) * kGoldenRatio >> 32;; index++) {
    Node*& node = table[index & (table.size() - 1)];
    if (node == nullptr || (node->bits == bits && node->type == type && node->is(opcode))) {
      return node;
    }
  }
}

}  // namespace

float Block::probability_of(uint32_t successor) const {
  if (successors.size() == 1) return 1;
  const Node* end = last();
  if (end->is(Opcode::kBranch)) return successor == 0 ? end->probability : 1 - end->probability;
  if (end->is(Opcode::kSwitch)) return end->table->probabilities[successor];
  return successor == 0 ? 1 : kThrowProbability;
}

Node* Graph::new_node(Opcode opcode, Type type, std::span<Node* const> inputs) {
  Node* node = arena_.make<Node>(Node{.opcode = opcode, .type = type, .id = node_count_++});
  node->inputs.assign(arena_, inputs);
  return node;
}

Node* Graph::new_test(Opcode opcode, Type type, Test test) {
  Node* node = new_node(opcode, type, {test.left, test.right});
  node->condition = test.condition;
  return node;
}

Node* Graph::clone(const Node& node) {
  Node* twin = arena_.make<Node>(node);
  twin->id = node_count_++;
  twin->block = nullptr;
  twin->inputs = {};
  twin->inputs.assign(arena_, node.inputs.span());
  return twin;
}

Block* Graph::new_block() {
  Block* block = arena_.make<Block>(Block{.id = blocks.size()});
  blocks.push_back(arena_, block);
  return block;
}

Node* Graph::new_phi(Block* block, Type type) {
  Node* phi = new_node(Opcode::kPhi, type);
  phi->block = block;
  block->phis.push_back(arena_, phi);
  return phi;
}

Node* Graph::append(Block* block, Node* node) {
  node->block = block;
  block->nodes.push_back(arena_, node);
  return node;
}

Node* Graph::insert_before_end(Block* block, Node* node) {
  node->block = block;
  block->nodes.insert(arena_, block->nodes.size() - 1, node);
  return node;
}

void Graph::add_edge(Block* from, Block* to) {
  from->successors.push_back(arena_, to);
  to->predecessors.push_back(arena_, from);
}

void Graph::remove_edge(Block* from, uint32_t successor) {
  Block* to = from->successors[successor];
  uint32_t index = to->predecessors.index_of(from);
  from->successors.erase_at(successor);
  to->predecessors.erase_at(index);
  for (Node* phi : to->phis) phi->inputs.erase_at(index);
}

void Graph::jump(Block* from, Block* to) {
  append(from, new_node(Opcode::kJump, Type::kVoid));
  add_edge(from, to);
}

Node* Graph::constant(Type type, int64_t bits) {
  if (type == Type::kFloat) bits = static_cast<uint32_t>(bits);
  if (type != Type::kInt) return intern(Opcode::kConstant, type, bits);
  auto value = static_cast<int32_t>(bits);
  Node* node = intern(Opcode::kConstant, type, value);
  node->range = {value, value};
  return node;
}

Node* Graph::class_constant(Class* cls) {
  return intern(Opcode::kClassConstant, Type::kInt, static_cast<int64_t>(address_of(cls)));
}

Node* Graph::object_constant(Object** root, Class* cls) {
  Node* node =
      intern(Opcode::kObjectConstant, Type::kReference, static_cast<int64_t>(address_of(root)));
  node->info = {cls, true, true};
  return node;
}

Node* Graph::intern(Opcode opcode, Type type, int64_t bits) {
  if (2 * constant_count_ >= constants_.size()) {
    auto larger = arena_.array<Node*>(std::max(kFirstConstantTableSize, 4 * constants_.size()));
    for (Node* node : constants_) {
      if (node != nullptr) slot_for(larger, node->opcode, node->type, node->bits) = node;
    }
    constants_ = larger;
  }
  Node*& node = slot_for(constants_, opcode, type, bits);
  if (node == nullptr) {
    node = new_node(opcode, type);
    node->bits = bits;
    constant_count_++;
  }
  return node;
}

}  // namespace bromo::ir
