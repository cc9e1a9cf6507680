// Scalar replacement. An object that does not escape is replaced by the values of its fields, and
// deoptimisation makes it after all if it must. Its locks go too.
//
//   v1 = new Point
//   store v0, v1.x       =>     return v0
//   v2 = load v1.x
//   return v2
//
// Paths that the profile never saw are guards by now, so an escape on them costs nothing. An object
// that is loaded from another escapes only until that one is gone, so the pass goes in rounds.
#include "compiler/ir/uses.h"
#include "compiler/passes/objects/escape_analysis.h"
#include "compiler/passes/passes.h"
#include "compiler/simplify/types.h"
#include "model/class.h"

namespace bromo::ir {
namespace {

using enum Opcode;

constexpr int kMaxRounds = 8;

class Remover {
 public:
  Remover(Graph& graph, const LocalObjects& objects)
      : graph_(graph),
        arena_(graph.arena()),
        objects_(objects),
        values_at_end_(arena_.array<std::span<Node*>>(graph.blocks.size())) {}

  void run() {
    for (Block* block : graph_.blocks) rewrite(block);
    for (auto [phi, object, slot] : phis_) {
      for (uint32_t edge = 0; edge < phi->block->predecessors.size(); edge++) {
        bool is_merged_here = object->node->block == phi->block;
        const LocalObject* source =
            is_merged_here ? objects_.find(object->node->input(edge)) : object;
        std::span<Node*> values = values_at_end_[phi->block->predecessors[edge]->id];
        phi->inputs.push_back(arena_, values[source->first_slot + slot]);
      }
    }
    for (const LocalObject* object : objects_.all) {
      *object->node = {.opcode = kVirtualObject, .type = Type::kReference, .id = object->node->id};
    }
    apply_replacements(graph_);
    remove_redundant_phis(graph_);
    remove_dead_code(graph_);
  }

 private:
  struct SlotPhi {
    Node* phi;
    const LocalObject* object;
    uint32_t slot;
  };

  bool needs_phi(const Block* block, const LocalObject& object, uint32_t slot) const {
    if (object.node->block == block) return object.node->is(kPhi);
    if (!object.node->block->dominates(block)) return false;
    if (block->is_loop_header()) {
      return std::ranges::any_of(object.layout->slots[slot].storing_blocks,
                                 [&](const Block* each) { return block->loop->contains(each); });
    }
    uint32_t number = object.first_slot + slot;
    return std::ranges::any_of(block->predecessors, [&](const Block* from) {
      return values_at_end_[from->id][number] != values_[number];
    });
  }

  void enter(Block* block) {
    values_ = block->predecessors.empty()
                  ? arena_.array<Node*>(objects_.slot_count)
                  : arena_.copy(values_at_end_[block->predecessors.front()->id]);
    values_at_end_[block->id] = values_;
    if (block->predecessors.size() < 2 && block->phis.empty()) return;
    block->phis.erase_if([&](const Node* phi) { return objects_.find(phi) != nullptr; });
    for (const LocalObject* object : objects_.all) {
      for (uint32_t slot = 0; slot < object->layout->slots.size(); slot++) {
        if (!needs_phi(block, *object, slot)) continue;
        BasicType type = object->layout->slots[slot].type;
        Node* phi = graph_.new_phi(block, type_of(type));
        phi->range = range_of(type);
        values_[object->first_slot + slot] = phi;
        phis_.push_back(arena_, {phi, object, slot});
      }
    }
  }

  void rewrite(Block* block) {
    enter(block);
    for (Node* node : std::exchange(block->nodes, {})) {
      if (remove(node, block)) continue;
      if (has_test(node->opcode)) decide_test(*node);
      if (node->state != nullptr) describe_objects(*node);
      graph_.append(block, node);
    }
  }

  // Says whether the node was an operation on a removed object, and so is gone.
  bool remove(Node* node, Block* block) {
    if (const LocalObject* object = objects_.find(node)) {
      std::ranges::transform(
          object->layout->slots, values_.begin() + object->first_slot,
          [&](const Slot& slot) { return graph_.constant(type_of(slot.type), 0); });
      if (node->is(kBox)) values_[object->first_slot] = resolve(node->input(2));
      return true;
    }
    if (node->inputs.empty() || has_test(node->opcode)) return false;
    const LocalObject* object = objects_.find(node->input(node->is(kStore) ? 1 : 0));
    if (object == nullptr) return false;
    const Layout& layout = *object->layout;
    if (node->is(kLoadClass)) node->replacement = graph_.class_constant(layout.cls);
    if (node->is(kArrayLength)) node->replacement = graph_.int_constant(layout.length);
    if (!has_address(node->opcode)) return true;

    uint32_t slot = layout.slot_at(node->access.offset);
    if (node->is(kStore)) {
      values_[object->first_slot + slot] =
          narrow(resolve(node->input(0)), node->access.type, block);
    } else {
      bool is_ever_stored = slot < layout.slots.size();
      node->replacement =
          is_ever_stored ? values_[object->first_slot + slot] : graph_.constant(node->type, 0);
    }
    return true;
  }

  Node* narrow(Node* value, BasicType type, Block* block) {
    if (value->type != Type::kInt || value->range.is_within(range_of(type))) return value;
    return graph_.append(block, new_narrowing(graph_, type, value));
  }

  // A removed object is in no variable but its own, so it equals only itself.
  void decide_test(Node& node) {
    auto [condition, left, right] = Test::of(node);
    const LocalObject* object = objects_.find(left);
    if (object == nullptr && objects_.find(right) == nullptr) return;
    bool is_positive =
        is_type_test(condition) ? object->layout->cls->is_subtype_of(*right->cls) : left == right;
    bool is_negated = condition == Condition::kNotEqual || condition == Condition::kNotInstanceOf ||
                      condition == Condition::kNotCastable;
    node.set_test({is_negated ? Condition::kNotEqual : Condition::kEqual,
                   graph_.int_constant(is_positive), graph_.int_constant(1)});
  }

  void describe_objects(Node& node) {
    ArenaVector<VirtualObject> described;
    auto describe = [&](Node* value) {
      const LocalObject* object = objects_.find(value);
      if (object == nullptr || std::ranges::count(described, value, &VirtualObject::identity) > 0) {
        return;
      }
      const Layout& layout = *object->layout;
      auto fields = arena_.uninitialized_array<VirtualObject::Field>(layout.slots.size());
      for (uint32_t i = 0; i < fields.size(); i++) {
        fields[i] = {layout.slots[i].offset, layout.slots[i].type, values_[object->first_slot + i]};
      }
      described.push_back(arena_, {value, layout.cls, layout.length, fields});
    };
    for_each_value(*node.state, describe);
    for (uint32_t i = 0; i < described.size(); i++) {  // NOLINT(modernize-loop-convert): it grows.
      for (const VirtualObject::Field& field : described[i].fields) describe(field.value);
    }
    if (described.empty()) return;
    for (const VirtualObject& earlier : node.state->objects) described.push_back(arena_, earlier);
    node.state = arena_.make<FrameState>(*node.state);
    node.state->objects = described.span();
  }

  Graph& graph_;
  Arena& arena_;
  const LocalObjects& objects_;
  std::span<Node*> values_;                    // Of every object's slots, at the current place.
  std::span<std::span<Node*>> values_at_end_;  // By Block::id.
  ArenaVector<SlotPhi> phis_;
};

}  // namespace

bool remove_allocations(Graph& graph) {
  for (int round = 0; round < kMaxRounds; round++) {
    LocalObjects objects = find_local_objects(graph);
    if (objects.all.empty()) return round > 0;
    Remover(graph, objects).run();
  }
  return true;
}

}  // namespace bromo::ir
