#include "compiler/simplify/emitter.h"

#include "compiler/facts.h"
#include "compiler/ir/control_flow.h"
#include "compiler/simplify/types.h"
#include "model/class.h"

namespace bromo::ir {

using enum Opcode;

namespace {

// Whether it takes a test of the array to know that the element is of the class that the load says.
bool is_typed_by_test_of_array(const Node& load) {
  if (load.access.kind != Access::Kind::kElement || load.info.cls == nullptr) return false;
  const Class* array = load.base()->info.cls;
  return array == nullptr || !array->is_array() || !array->component->is_subtype_of(*load.info.cls);
}

}  // namespace

void Emitter::start(Block* block, Writes writes) {
  Arena& arena = graph_.arena();
  if (block->id >= memory_.size()) memory_.resize(arena, block->id + 1);
  KnownMemory& known = memory_[block->id];
  Block* dominator = nullptr;
  for (Block* from : block->predecessors) {
    if (from->id >= block->id) continue;
    if (dominator == nullptr) {
      known.copy_from(arena, memory_[from->id]);
      dominator = from;
    } else {
      known.keep_only(memory_[from->id]);
      dominator = common_dominator(dominator, from);
    }
  }
  known.forget(writes);
  block->dominator = dominator;
  block->dominator_depth = dominator == nullptr ? 0 : dominator->dominator_depth + 1;
  resume(block);

  if (block->predecessors.size() == 1 && dominator->last()->is(kBranch)) {
    Test test = Test::of(*dominator->last());
    knowledge_.learn(dominator->successors.front() == block ? test : test.negated());
  }
}

void Emitter::resume(Block* block) {
  block_ = block;
  if (block != nullptr) path_.move_to(graph_.arena(), block);
}

Node* Emitter::add(Node* node) {
  if (!is_reachable()) return node;
  if (node->has(kPure)) return add_pure(node);
  if (node->is(kLoad)) return add_load(node);
  if (node->is(kStore)) return add_store(node);
  if (node->is(kGuard)) return add_guard(node);
  if (node->has(kWrites)) memory().forget_for(*node);
  return graph_.append(block_, node);
}

// A node may have been moved, so what was inferred at its old place is not kept.
void Emitter::describe(Node& node) {
  if (node.type == Type::kInt && !node.inputs.empty()) {
    node.range = range_of_result(node, range_of(node.inputs.front()), range_of(node.inputs.back()));
  } else if (node.is(kSelect) && node.type == Type::kReference) {
    node.info = either(node.input(2)->info, node.input(3)->info);
  }
}

Node* Emitter::add_pure(Node* node) {
  if (Node* simpler = simplify(*node)) return simpler;
  describe(*node);
  if (node->type == Type::kInt && node->range.min == node->range.max) {
    return graph_.int_constant(node->range.min);
  }
  if (Node* cheaper = lowering_ == Lowering::kOn ? reduce_strength(*node) : nullptr) return cheaper;
  Node* equal = values_.find_or_add(node);
  return equal == node ? graph_.append(block_, node) : equal;
}

Node* Emitter::load_from_constant(const Node& load) {
  const Access& access = load.access;
  std::optional<KnownValue> value;
  if (access.kind == Access::Kind::kField) {
    value = facts_->constant_field(load.base()->root, *load.field);
  } else if (access.kind == Access::Kind::kElement && load.index() == nullptr) {
    int64_t index = (access.offset - int64_t{Array::data_offset(access.type)}) >> access.scale;
    value = facts_->constant_element(load.base()->root, access.type, index);
  }
  return value ? constant(*value) : nullptr;
}

// Moves a constant index, or the constant part of one, into the offset.
void Emitter::simplify_address(Node& node) {
  Node* index = node.index();
  if (index == nullptr) return;
  bool is_sum = lowering_ == Lowering::kOn && index->is(kAdd) && index->type == Type::kInt &&
                index->input(1)->is(kConstant) && range_of(index->input(0)).min >= 0;
  const Node* constant = is_sum ? index->input(1) : index;
  if (!constant->is(kConstant) || constant->bits != static_cast<int32_t>(constant->bits)) return;
  int64_t offset = node.access.offset + constant->bits * (int64_t{1} << node.access.scale);
  if (offset != static_cast<int32_t>(offset) || (offset < 0 && !is_sum)) return;
  node.access.offset = static_cast<int32_t>(offset);
  node.inputs.pop_back();
  if (is_sum) node.inputs.push_back(graph_.arena(), index->input(0));
}

Node* Emitter::add_load(Node* node) {
  simplify_address(*node);
  if (const Node* base = node->base(); base->is(kBox) && base->field == node->field) {
    return base->input(2);
  }
  if (facts_ != nullptr && node->base()->is(kObjectConstant)) {
    if (Node* value = load_from_constant(*node)) return value;
  }
  if (node->access.has(Access::kOrdered)) memory().forget_for(*node);
  if (can_be_reused(node->access)) {
    // A value from before that test has no tie to it, so its new users could be hoisted past it.
    Node* value = memory().find(*node);
    if (value != nullptr && (!is_typed_by_test_of_array(*node) ||
                             is_instance(info_of(value), *node->info.cls) == true)) {
      return value;
    }
    memory().remember(graph_.arena(), node, node);
  }
  // Unsafe can put any byte in a boolean, but like the library we take it not to.
  if (node->access.kind != Access::Kind::kRaw || node->access.type != BasicType::kBoolean) {
    node->range = ir::range_of(node->access.type);
  }
  return graph_.append(block_, node);
}

Node* Emitter::add_store(Node* node) {
  simplify_address(*node);
  Node* value = node->input(0);
  if (can_be_reused(node->access) && memory().find(*node) == value) return node;
  memory().forget_for(*node);
  bool is_stored_whole =
      value->type != Type::kInt || range_of(value).is_within(ir::range_of(node->access.type));
  if (can_be_reused(node->access) && is_stored_whole) {
    memory().remember(graph_.arena(), node, value);
  }
  if (lowering_ == Lowering::kOn) {
    node->inputs[0] = without_needless_narrowing(value, node->access.type);
  }
  return graph_.append(block_, node);
}

Node* Emitter::add_guard(Node* node) {
  Test test = Test::of(*node);
  std::optional<bool> holds = decide(test);
  if (holds == false) deoptimize(node->trap, node->state);
  if (holds) return node;
  node->set_test(test);
  knowledge_.learn(test);
  return graph_.append(block_, node);
}

Node* Emitter::unary(Opcode opcode, Type type, Node* input) {
  return add(graph_.new_node(opcode, type, {input}));
}

Node* Emitter::binary(Opcode opcode, Node* left, Node* right) {
  return add(graph_.new_node(opcode, left->type, {left, right}));
}

Node* Emitter::binary(Opcode opcode, Node* left, int64_t right) {
  bool is_shift = opcode >= kShl && opcode <= kRotateLeft;
  return binary(opcode, left, graph_.constant(is_shift ? Type::kInt : left->type, right));
}

Node* Emitter::narrow(BasicType type, Node* input) {
  if (input->type != Type::kInt || range_of(input).is_within(ir::range_of(type))) return input;
  return add(new_narrowing(graph_, type, input));
}

Node* Emitter::select(Test test, Node* if_true, Node* if_false) {
  Node* node = graph_.new_node(kSelect, if_true->type, {test.left, test.right, if_true, if_false});
  node->condition = test.condition;
  return add(node);
}

Node* Emitter::constant(const KnownValue& value) {
  if (value.root != nullptr) return graph_.object_constant(value.root, value.cls);
  return graph_.constant(type_of(value.type), value.bits);
}

std::optional<bool> Emitter::decide(Test& test) {
  if (!is_reachable()) return true;
  while (std::optional<Test> simpler = simplify(test)) test = *simpler;
  std::optional<bool> holds = knowledge_.decide(test);
  if (holds || lowering_ == Lowering::kOff) return holds;
  std::optional<Test> cheaper = reduce_strength(test);
  return cheaper ? decide(test = *cheaper) : std::nullopt;
}

void Emitter::guard(Test test, Trap trap, FunctionRef<FrameState*()> state) {
  std::optional<bool> holds = decide(test);
  if (holds == false) deoptimize(trap, state());
  if (holds) return;
  Node* node = graph_.append(block_, graph_.new_test(kGuard, Type::kVoid, test));
  node->trap = trap;
  node->state = state();
  knowledge_.learn(test);
}

void Emitter::deoptimize(Trap trap, FrameState* state) {
  Node* node = graph_.new_node(kDeoptimize, Type::kVoid);
  node->trap = trap;
  node->state = state;
  add(node);
  block_ = nullptr;
}

void Emitter::end(Opcode opcode, std::initializer_list<Node*> inputs) {
  add(graph_.new_node(opcode, Type::kVoid, inputs));
  block_ = nullptr;
}

void Emitter::expect(Test test, float probability, Join& otherwise) {
  Fork fork = branch(test, probability);
  resume(fork.if_false);
  arrive(otherwise);
  resume(fork.if_true);
}

Block* Emitter::add_successor(Block* from, float probability) {
  Block* block = graph_.new_block();
  block->frequency = from->frequency * probability;
  graph_.add_edge(from, block);
  start(block);
  return block;
}

Fork Emitter::branch(Test test, float probability) {
  Block* from = block_;
  if (std::optional<bool> holds = decide(test)) {
    return *holds ? Fork{from, nullptr} : Fork{nullptr, from};
  }
  add(graph_.new_test(kBranch, Type::kVoid, test))->probability = probability;
  return {add_successor(from, probability), add_successor(from, 1 - probability)};
}

void Emitter::arrive(Join& join, std::span<Node*> values) {
  if (!is_reachable()) return;
  join.arrivals.push_back(graph_.arena(), {block_, values});
  block_ = nullptr;
}

Node* Emitter::merge(Block* block, const Join& join, size_t slot) {
  Node* first = join.arrivals.front().values[slot];
  bool are_all_same = true;
  for (const Join::Arrival& arrival : join.arrivals) {
    Node* value = arrival.values[slot];
    if (value == nullptr || value->type != first->type) return nullptr;
    are_all_same &= value == first;
  }
  if (are_all_same) return first;
  Node* phi = graph_.new_phi(block, first->type);
  phi->inputs.reserve(graph_.arena(), join.arrivals.size());
  for (const Join::Arrival& arrival : join.arrivals) {
    phi->inputs.push_back(graph_.arena(), arrival.values[slot]);
  }
  return phi;
}

std::span<Node*> Emitter::bind(Join& join) {
  if (join.arrivals.empty()) {
    block_ = nullptr;
    return {};
  }
  std::span<Node*> values = join.arrivals.front().values;
  if (join.arrivals.size() == 1) {
    resume(join.arrivals.front().block);
    return values;
  }
  Block* block = graph_.new_block();
  for (const Join::Arrival& arrival : join.arrivals) {
    graph_.jump(arrival.block, block);
    block->frequency += arrival.block->frequency;
  }
  for (size_t slot = 0; slot < values.size(); slot++) values[slot] = merge(block, join, slot);
  infer_phis(block);
  start(block);
  return values;
}

void Emitter::infer_phis(Block* block) {
  if (block->phis.empty()) return;
  struct Inferred {
    std::optional<IntRange> range;
    std::optional<ReferenceInfo> info;  // Empty while there have been only nulls.
    bool may_be_null;
  };
  std::span<Inferred> inferred = graph_.arena().array<Inferred>(block->phis.size());
  for (uint32_t edge = 0; edge < block->predecessors.size(); edge++) {
    resume(block->predecessors[edge]);
    for (uint32_t i = 0; i < block->phis.size(); i++) {
      const Node* input = block->phis[i]->input(edge);
      auto& [range, info, may_be_null] = inferred[i];
      if (input->is_null()) {
        may_be_null = true;
      } else if (input->type == Type::kReference) {
        info = info ? either(*info, info_of(input)) : info_of(input);
      } else if (input->type == Type::kInt) {
        range = range ? either(*range, range_of(input)) : range_of(input);
      }
    }
  }
  for (uint32_t i = 0; i < block->phis.size(); i++) {
    Node* phi = block->phis[i];
    auto& [range, info, may_be_null] = inferred[i];
    if (range) phi->range = both(phi->range, *range);
    if (info && may_be_null) info->is_non_null = false;
    if (info) phi->info = both(*info, phi->info);
  }
}

}  // namespace bromo::ir
