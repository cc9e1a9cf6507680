#include "compiler/passes/objects/escape_analysis.h"

#include <utility>

#include "compiler/ir/uses.h"
#include "compiler/simplify/types.h"
#include "model/class.h"

namespace bromo::ir {
namespace {

using enum Opcode;

constexpr int32_t kMaxArrayLength = 32;
constexpr int32_t kLengthOfBox = 1;  // See VirtualObject::length.
// Each block keeps a value for each slot.
constexpr uint32_t kMaxSlots = 512;

bool is_within(const Node& access, const Layout& layout) {
  if (access.index() != nullptr || access.access.kind == Access::Kind::kRaw) return false;
  if (access.access.kind == Access::Kind::kField) {
    return layout.cls->is_subtype_of(*access.field->holder);
  }
  BasicType type = access.access.type;
  int64_t index = (int64_t{access.access.offset} - Array::data_offset(type)) >> size_shift(type);
  return layout.cls->is_array() && size_shift(type) == size_shift(layout.cls->basic_type) &&
         type_of(type) == type_of(layout.cls->basic_type) && index >= 0 && index < layout.length;
}

Layout* root_of(Layout* layout) {
  while (layout->merged_into != nullptr) layout = layout->merged_into;
  return layout;
}

bool uses(const Node& user, const Node* value) {
  bool is_used = std::ranges::count(user.inputs, value) > 0;
  if (user.state != nullptr) {
    for_each_value(*user.state, [&](const Node* each) { is_used |= each == value; });
  }
  return is_used;
}

class EscapeAnalysis {
 public:
  explicit EscapeAnalysis(Graph& graph) : graph_(graph), arena_(graph.arena()) {}

  LocalObjects run() {
    for_each_node(graph_, [&](Node* node) { consider(node); });
    if (objects_.all.empty()) return {};
    for (const LocalObject* object : objects_.all) {
      if (object->node->is(kPhi)) connect(*object);
    }
    for (LocalObject* object : objects_.all) {
      object->layout = root_of(object->layout);
      object->layout->has_phi |= object->node->is(kPhi);
    }
    for_each_node(graph_, [&](const Node* user) { note_uses(*user); });
    for (const LocalObject* object : objects_.all) {
      if (!object->node->is(kPhi) || object->layout->escapes) continue;
      object->layout->escapes = !takes_over_its_inputs(*object->node);
    }
    limit_slots();
    spread_escapes();
    keep_those_that_stay();
    return objects_;
  }

 private:
  void consider(Node* node) {
    Layout* layout = nullptr;
    if (node->is(kBox)) {
      layout = arena_.make<Layout>(Layout{node->input(0)->cls, kLengthOfBox});
      layout->slots.push_back(arena_,
                              {static_cast<uint32_t>(node->access.offset), node->access.type});
    } else if (std::optional<Layout> removable = Layout::of(*node)) {
      layout = arena_.make<Layout>(*removable);
    } else if (node->is(kPhi) && objects_.find(node->input(0)) != nullptr) {
      layout = objects_.find(node->input(0))->layout;
    } else {
      return;
    }
    if (objects_.all.empty()) objects_.by_node = arena_.array<LocalObject*>(graph_.node_count());
    objects_.by_node[node->id] = arena_.make<LocalObject>(LocalObject{node, layout});
    objects_.all.push_back(arena_, objects_.by_node[node->id]);
  }

  void connect(const LocalObject& phi) {
    Layout* layout = root_of(phi.layout);
    for (const Node* input : phi.node->inputs) {
      const LocalObject* object = objects_.find(input);
      Layout* other = object == nullptr ? nullptr : root_of(object->layout);
      if (other == layout) continue;
      layout->escapes |= other == nullptr || other->escapes || other->cls != layout->cls ||
                         other->length != layout->length;
      if (other != nullptr) other->merged_into = layout;
    }
  }

  void note_uses(const Node& user) {
    for (uint32_t i = 0; i < user.inputs.size(); i++) {
      const LocalObject* object = objects_.find(user.input(i));
      if (object == nullptr || object->layout->escapes) continue;
      if (user.is(kStore) && i == 0 && objects_.find(user.base()) != nullptr) {
        nesting_stores_.push_back(arena_, &user);
        continue;
      }
      Layout& layout = *object->layout;
      layout.escapes =
          user.is(kPhi) ? objects_.find(&user) == nullptr : lets_escape(user, i, layout);
      if (user.is(kLoad)) layout.loaded_offsets.push_back(arena_, user.access.offset);
      if (layout.escapes || !user.is(kStore)) continue;
      uint32_t slot = layout.slot_at(user.access.offset);
      if (slot == layout.slots.size()) {
        layout.slots.push_back(arena_,
                               {static_cast<uint32_t>(user.access.offset), user.access.type});
      }
      layout.slots[slot].storing_blocks.push_back(arena_, user.block);
    }
  }

  bool takes_over_its_inputs(const Node& phi) const {
    for (uint32_t edge = 0; edge < phi.inputs.size(); edge++) {
      const Node* input = phi.input(edge);
      auto receives_it = [&](const Node* each) { return each->input(edge) == input; };
      if (std::ranges::count_if(phi.block->phis, receives_it) > 1) return false;
      if (is_live_at_start(input, phi.block)) return false;
    }
    return true;
  }

  // Searches forward for a use, until the value is defined anew.
  bool is_live_at_start(const Node* value, Block* start) const {
    std::span<bool> is_seen = arena_.array<bool>(graph_.blocks.size());
    ArenaVector<Block*> pending;
    auto reach = [&](Block* block) {
      if (block == value->block || !value->block->dominates(block)) return;
      if (!std::exchange(is_seen[block->id], true)) pending.push_back(arena_, block);
    };
    reach(start);
    while (!pending.empty()) {
      Block* block = pending.pop_back();
      if (std::ranges::any_of(block->nodes, [&](const Node* each) { return uses(*each, value); })) {
        return true;
      }
      for (Block* next : block->successors) {
        uint32_t edge = next->predecessors.index_of(block);
        auto receives_it = [&](const Node* phi) { return phi->input(edge) == value; };
        if (std::ranges::any_of(next->phis, receives_it)) return true;
        reach(next);
      }
    }
    return false;
  }

  void limit_slots() {
    uint32_t wanted = 0;
    for (const LocalObject* object : objects_.all) {
      Layout& layout = *object->layout;
      layout.escapes |= wanted + layout.slots.size() > kMaxSlots;
      if (!layout.escapes) wanted += layout.slots.size();
    }
  }

  // Whether a path through `storing` meets one that is not, while the object may be live.
  bool meets_other_paths(const Block* storing, const LocalObject& object) const {
    const Block* home = object.node->block;
    auto has_stored = [&](const Block* from) { return storing->dominates(from); };
    return storing != home && std::ranges::any_of(graph_.blocks, [&](const Block* block) {
             return block != home && home->dominates(block) &&
                    (block == storing || !has_stored(block)) &&
                    std::ranges::any_of(block->predecessors, has_stored);
           });
  }

  // Then only frame states read the stored object from there, and it never comes to be in a phi.
  bool keeps_it_hidden(const Node& store) const {
    const LocalObject& holder = *objects_.find(store.base());
    const Layout& layout = *holder.layout;
    if (layout.escapes || layout.has_phi || objects_.find(store.input(0))->layout->has_phi ||
        layout.loaded_offsets.contains(store.access.offset)) {
      return false;
    }
    return std::ranges::none_of(
        layout.slots[layout.slot_at(store.access.offset)].storing_blocks,
        [&](const Block* block) { return meets_other_paths(block, holder); });
  }

  void spread_escapes() {
    auto escapes = [&](const Node* node) -> bool& { return objects_.find(node)->layout->escapes; };
    for (const Node* store : nesting_stores_) {
      if (!escapes(store->input(0))) escapes(store->input(0)) = !keeps_it_hidden(*store);
    }
    for (bool has_spread = true; std::exchange(has_spread, false);) {
      for (const Node* store : nesting_stores_) {
        if (escapes(store->base())) has_spread |= !std::exchange(escapes(store->input(0)), true);
      }
    }
  }

  void keep_those_that_stay() {
    objects_.all.erase_if([&](LocalObject* object) {
      if (object->layout->escapes) {
        objects_.by_node[object->node->id] = nullptr;
        return true;
      }
      object->first_slot = objects_.slot_count;
      objects_.slot_count += object->layout->slots.size();
      return false;
    });
  }

  Graph& graph_;
  Arena& arena_;
  LocalObjects objects_;
  ArenaVector<const Node*> nesting_stores_;  // Of one of them in another.
};

}  // namespace

std::optional<Layout> Layout::of(const Node& node) {
  if (!is_allocation(&node) || !node.input(0)->is(kClassConstant)) return std::nullopt;
  Class* cls = node.input(0)->cls;
  if (node.is(kNew))
    return cls->kind == ObjectKind::kPlain ? std::optional(Layout{cls}) : std::nullopt;
  const Node* length = node.input(1);
  if (!length->is(kConstant) || !length->range.is_within({0, kMaxArrayLength})) return std::nullopt;
  return Layout{cls, length->range.min};
}

bool Layout::is_box() const { return length == kLengthOfBox && !cls->is_array(); }

// Others may hold a cached box too, so what depends on a box's identity needs the real one.
bool lets_escape(const Node& user, uint32_t position, const Layout& layout) {
  if (user.is(kLoad) || user.is(kStore)) {
    return position != user.base_position() || !is_within(user, layout) ||
           (user.is(kStore) && layout.is_box());
  }
  if (has_test(user.opcode)) {
    if (position > 1) return true;
    if (is_type_test(user.condition)) return !user.input(1)->is(kClassConstant);
    return layout.is_box() && !user.input(1 - position)->is_null();
  }
  if (user.is(kLock) || user.is(kUnlock)) return layout.is_box();
  return !user.is(kKeepAlive) && !user.is(kLoadClass) && !user.is(kArrayLength);
}

uint32_t Layout::slot_at(int32_t offset) const {
  const Slot* slot = std::ranges::find(slots, static_cast<uint32_t>(offset), &Slot::offset);
  return static_cast<uint32_t>(slot - slots.begin());
}

LocalObjects find_local_objects(Graph& graph) { return EscapeAnalysis(graph).run(); }

}  // namespace bromo::ir
