// Escape analysis. An object that is only ever the base of loads, stores and locks is replaced by
// the values of its fields, and deoptimisation makes it after all if it must.
//
//   v1 = new Point
//   store v0, v1.x       =>     return v0
//   v2 = load v1.x
//   return v2
//
// Paths that the profile never saw are guards by now, so an escape on them costs nothing. An object
// that is stored in another escapes only until that one is gone, so the pass goes in rounds.
#include "compiler/ir/uses.h"
#include "compiler/passes/passes.h"
#include "compiler/simplify/types.h"
#include "model/class.h"

namespace bromo::ir {
namespace {

using enum Opcode;

constexpr int64_t kMaxArrayLength = 32;
constexpr uint32_t kMaxSlotsPerRound = 512;
constexpr int kMaxRounds = 8;

// A field or element that is stored to. Any other is always zero.
struct Slot {
  uint32_t offset;
  BasicType type;
  uint32_t number;  // Among the slots of all objects.
  ArenaVector<Block*> storing_blocks;
};

struct Candidate {
  Slot* find_slot(int32_t offset) const {
    Slot* slot = std::ranges::find(slots, static_cast<uint32_t>(offset), &Slot::offset);
    return slot == slots.end() ? nullptr : slot;
  }

  Node* allocation;
  Class* cls;
  int32_t length;
  ArenaVector<Slot> slots;
  bool escapes;
};

bool is_removable(const Node& node) {
  if (!is_allocation(&node) || !node.input(0)->is(kClassConstant)) return false;
  if (node.is(kNew)) return node.input(0)->cls->kind == ObjectKind::kPlain;
  return node.input(1)->is(kConstant) && node.input(1)->range.is_within({0, kMaxArrayLength});
}

bool is_within(const Node& access, const Candidate& object) {
  if (access.index() != nullptr || access.access.kind == Access::Kind::kRaw) return false;
  if (access.access.kind == Access::Kind::kField) {
    return object.cls->is_subtype_of(*access.field->holder);
  }
  BasicType type = access.access.type;
  int64_t index = (int64_t{access.access.offset} - Array::data_offset(type)) >> size_shift(type);
  return object.cls->is_array() && size_shift(type) == size_shift(object.cls->basic_type) &&
         type_of(type) == type_of(object.cls->basic_type) && index >= 0 && index < object.length;
}

bool lets_escape(const Node& user, uint32_t position, const Candidate& object) {
  if (user.is(kLoad) || user.is(kStore)) {
    return position != user.base_position() || !is_within(user, object);
  }
  if (has_test(user.opcode)) {
    return position > 1 || (is_type_test(user.condition) && !user.input(1)->is(kClassConstant));
  }
  return !user.is(kLock) && !user.is(kUnlock) && !user.is(kKeepAlive) && !user.is(kLoadClass) &&
         !user.is(kArrayLength);
}

class Round {
 public:
  explicit Round(Graph& graph)
      : graph_(graph),
        arena_(graph.arena()),
        by_node_(arena_.array<Candidate*>(graph.node_count())) {}

  bool run() {
    find_candidates();
    if (objects_.empty()) return false;
    find_escapes();
    if (objects_.empty()) return false;
    values_at_end_ = arena_.array<std::span<Node*>>(graph_.blocks.size());
    for (Block* block : graph_.blocks) rewrite(block);
    for (auto [phi, slot] : phis_) {
      for (const Block* from : phi->block->predecessors) {
        phi->inputs.push_back(arena_, values_at_end_[from->id][slot]);
      }
    }
    for (const Candidate* object : objects_) {
      *object->allocation = {
          .opcode = kVirtualObject, .type = Type::kReference, .id = object->allocation->id};
    }
    apply_replacements(graph_);
    remove_redundant_phis(graph_);
    remove_dead_code(graph_);
    return true;
  }

 private:
  struct SlotPhi {
    Node* phi;
    uint32_t slot;
  };

  Candidate* candidate(const Node* node) const {
    return node->id < by_node_.size() ? by_node_[node->id] : nullptr;
  }

  void find_candidates() {
    for_each_node(graph_, [&](Node* node) {
      if (!is_removable(*node)) return;
      int32_t length = node->is(kNewArray) ? node->input(1)->range.min : 0;
      by_node_[node->id] = arena_.make<Candidate>(Candidate{node, node->input(0)->cls, length});
      objects_.push_back(arena_, by_node_[node->id]);
    });
  }

  void find_escapes() {
    for_each_node(graph_, [&](Node* user) {
      for (uint32_t i = 0; i < user->inputs.size(); i++) {
        Candidate* object = candidate(user->input(i));
        if (object == nullptr || object->escapes) continue;
        object->escapes = lets_escape(*user, i, *object);
        if (!object->escapes && user->is(kStore)) note_store(*object, *user);
      }
    });
    objects_.erase_if([&](Candidate* object) {
      if (object->escapes || slot_count_ + object->slots.size() > kMaxSlotsPerRound) {
        by_node_[object->allocation->id] = nullptr;
        return true;
      }
      for (Slot& slot : object->slots) slot.number = slot_count_++;
      return false;
    });
  }

  void note_store(Candidate& object, const Node& store) {
    if (object.find_slot(store.access.offset) == nullptr) {
      object.slots.push_back(arena_,
                             {static_cast<uint32_t>(store.access.offset), store.access.type});
    }
    object.find_slot(store.access.offset)->storing_blocks.push_back(arena_, store.block);
  }

  bool needs_phi(const Block* block, const Slot& slot) const {
    if (block->is_loop_header()) {
      return std::ranges::any_of(slot.storing_blocks,
                                 [&](const Block* each) { return block->loop->contains(each); });
    }
    return std::ranges::any_of(block->predecessors, [&](const Block* from) {
      return values_at_end_[from->id][slot.number] != values_[slot.number];
    });
  }

  void enter(Block* block) {
    values_ = block->predecessors.empty()
                  ? arena_.array<Node*>(slot_count_)
                  : arena_.copy(values_at_end_[block->predecessors.front()->id]);
    values_at_end_[block->id] = values_;
    if (block->predecessors.size() < 2) return;
    for (const Candidate* object : objects_) {
      if (!object->allocation->block->dominates(block->dominator)) continue;
      for (const Slot& slot : object->slots) {
        if (!needs_phi(block, slot)) continue;
        values_[slot.number] = graph_.new_phi(block, type_of(slot.type));
        phis_.push_back(arena_, {values_[slot.number], slot.number});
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
    if (const Candidate* object = candidate(node)) {
      for (const Slot& slot : object->slots) {
        values_[slot.number] = graph_.constant(type_of(slot.type), 0);
      }
      return true;
    }
    if (node->inputs.empty() || has_test(node->opcode)) return false;
    const Candidate* object = candidate(node->input(node->is(kStore) ? 1 : 0));
    if (object == nullptr) return false;
    if (node->is(kLoadClass)) node->replacement = graph_.class_constant(object->cls);
    if (node->is(kArrayLength)) node->replacement = graph_.int_constant(object->length);
    if (!has_address(node->opcode)) return true;

    const Slot* slot = object->find_slot(node->access.offset);
    if (node->is(kStore)) {
      values_[slot->number] = narrow(resolve(node->input(0)), slot->type, block);
    } else {
      node->replacement = slot == nullptr ? graph_.constant(node->type, 0) : values_[slot->number];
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
    const Candidate* object = candidate(left);
    if (object == nullptr && candidate(right) == nullptr) return;
    bool is_positive =
        is_type_test(condition) ? object->cls->is_subtype_of(*right->cls) : left == right;
    bool is_negated = condition == Condition::kNotEqual || condition == Condition::kNotInstanceOf ||
                      condition == Condition::kNotCastable;
    node.set_test({is_negated ? Condition::kNotEqual : Condition::kEqual,
                   graph_.int_constant(is_positive), graph_.int_constant(1)});
  }

  void describe_objects(Node& node) {
    ArenaVector<VirtualObject> described;
    for_each_value(*node.state, [&](Node* value) {
      const Candidate* object = candidate(value);
      if (object == nullptr || std::ranges::count(described, value, &VirtualObject::identity) > 0) {
        return;
      }
      auto fields = arena_.uninitialized_array<VirtualObject::Field>(object->slots.size());
      std::ranges::transform(object->slots, fields.begin(), [&](const Slot& slot) {
        return VirtualObject::Field{slot.offset, slot.type, values_[slot.number]};
      });
      described.push_back(arena_, {value, object->cls, object->length, fields});
    });
    if (described.empty()) return;
    for (const VirtualObject& earlier : node.state->objects) described.push_back(arena_, earlier);
    node.state = arena_.make<FrameState>(*node.state);
    node.state->objects = described.span();
  }

  Graph& graph_;
  Arena& arena_;
  std::span<Candidate*> by_node_;
  ArenaVector<Candidate*> objects_;
  uint32_t slot_count_ = 0;
  std::span<Node*> values_;                    // By Slot::number, at the current place.
  std::span<std::span<Node*>> values_at_end_;  // By Block::id.
  ArenaVector<SlotPhi> phis_;
};

}  // namespace

bool remove_allocations(Graph& graph) {
  int rounds = 0;
  while (rounds < kMaxRounds && Round(graph).run()) rounds++;
  return rounds > 0;
}

}  // namespace bromo::ir
