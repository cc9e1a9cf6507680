// Partial escape analysis. An object that escapes on only some paths is copied where each of those
// begins, and the copy takes its place from there on. The original then escapes nowhere, and
// `remove_allocations` replaces it by values.
//
//   key = new Key(a, b)                    if (a == last.a && b == last.b) return last
//   if (key.equals(last)) return last  =>  key = new Key(a, b)
//   last = key                             last = key
//
// A copy is made at a checkpoint, and serves the blocks that this dominates: its region. The object
// must be dead wherever control leaves the region, so the two are never in use at once.
// Paper: Stadler, Würthinger and Mössenböck, "Partial Escape Analysis and Scalar Replacement for
// Java" (2014).
#include <utility>
#include <vector>

#include "compiler/ir/renamer.h"
#include "compiler/ir/uses.h"
#include "compiler/passes/objects/escape_analysis.h"
#include "compiler/passes/passes.h"
#include "compiler/simplify/memory.h"
#include "compiler/simplify/types.h"

namespace bromo::ir {
namespace {

using enum Opcode;

// The copies together must be made at most this share as often as the original.
constexpr float kMostCopies = 0.85F;
constexpr uint32_t kMaxRegions = 4;
// Keeps the time for a huge method near its size.
constexpr uint32_t kMaxLiveBlocks = 256;

struct Candidate {
  Node* object;
  Layout layout;
  // A phi uses its input at the end of the predecessor.
  ArenaVector<Block*> using_blocks;
  ArenaVector<Block*> escaping_blocks;
  ArenaVector<Node*> stores;
};

bool is_held_by(const FrameState* state, const Node* object) {
  return state != nullptr &&
         (std::ranges::count(state->locks(), object) > 0 || is_held_by(state->caller, object));
}

class Sinker {
 public:
  Sinker(Graph& graph, const Candidate& candidate)
      : graph_(graph), candidate_(candidate), object_(candidate.object) {}

  bool run() {
    if (candidate_.escaping_blocks.empty() || candidate_.escaping_blocks.contains(object_->block)) {
      return false;
    }
    find_where_live();
    if (live_blocks_.size() > kMaxLiveBlocks || !find_regions()) return false;
    for (Block* top : regions_) copy_into(top);
    return true;
  }

 private:
  void find_where_live() {
    is_live_at_start_.resize(graph_.blocks.size());
    std::vector<Block*> pending(candidate_.using_blocks.begin(), candidate_.using_blocks.end());
    while (!pending.empty() && live_blocks_.size() <= kMaxLiveBlocks) {
      Block* block = pending.back();
      pending.pop_back();
      if (block == object_->block || is_live_at_start_[block->id]) continue;
      is_live_at_start_[block->id] = true;
      live_blocks_.push_back(block);
      pending.insert(pending.end(), block->predecessors.begin(), block->predecessors.end());
    }
  }

  bool can_start_region(const Block* top) const {
    const Node* first = top->nodes.front();
    if (top->predecessors.size() != 1 || !first->is(kCheckpoint)) return false;
    auto is_inside = [&](const Block* block) { return top->dominates(block); };
    return !is_held_by(first->state, object_) &&
           std::ranges::none_of(live_blocks_, [&](const Block* block) {
             return !is_inside(block) && std::ranges::any_of(block->predecessors, is_inside);
           });
  }

  bool is_in_region(const Block* block) const {
    return std::ranges::any_of(regions_, [&](const Block* top) { return top->dominates(block); });
  }

  bool find_regions() {
    for (Block* top : candidate_.escaping_blocks) {
      if (is_in_region(top)) continue;
      while (top != object_->block && !can_start_region(top)) top = top->dominator;
      if (top == object_->block || regions_.size() == kMaxRegions) return false;
      std::erase_if(regions_, [&](const Block* inner) { return top->dominates(inner); });
      regions_.push_back(top);
    }
    float copies = 0;
    for (const Block* top : regions_) copies += top->frequency;
    return copies <= object_->block->frequency * kMostCopies;
  }

  void copy_into(Block* top) {
    Node* copy = graph_.clone(*object_);
    copy->state = top->nodes.front()->state;
    rename_in_region(top, copy);

    uint32_t position = 1;
    auto insert = [&](Node* node) {
      node->block = top;
      top->nodes.insert(graph_.arena(), position++, node);
      return node;
    };
    insert(copy);
    std::vector<int32_t> copied;
    for (const Node* store : candidate_.stores) {
      if (is_in_region(store->block) || std::ranges::count(copied, store->access.offset) > 0)
        continue;
      copied.push_back(store->access.offset);
      Node* twin = graph_.clone(*store);
      twin->access.flags &= ~Access::kOrdered;
      twin->inputs[0] = insert(new_load_like(graph_, *twin));
      twin->inputs[1] = copy;
      insert(twin);
    }
  }

  void rename_in_region(Block* top, Node* copy) {
    auto new_name = [&](Node* value) { return value == object_ ? copy : value; };
    Renamer renamer(graph_, new_name);
    for (Block* block : live_blocks_) {
      if (!top->dominates(block)) continue;
      for (Node* node : block->nodes.span().subspan(block == top ? 1 : 0))
        renamer.rename_uses(*node);
      for (Block* next : block->successors) {
        uint32_t edge = next->predecessors.index_of(block);
        for (Node* phi : next->phis) phi->inputs[edge] = new_name(phi->input(edge));
      }
    }
  }

  Graph& graph_;
  const Candidate& candidate_;
  Node* object_;
  std::vector<bool> is_live_at_start_;  // By Block::id.
  std::vector<Block*> live_blocks_;
  std::vector<Block*> regions_;  // The first block of each.
};

class Candidates {
 public:
  explicit Candidates(Graph& graph) : arena_(graph.arena()) {
    for_each_node(graph, [&](Node* node) {
      std::optional<Layout> layout = Layout::of(*node);
      if (!layout) return;
      by_node_.resize(graph.node_count());
      all.push_back(by_node_[node->id] = arena_.make<Candidate>(node, *layout));
    });
    if (!all.empty()) for_each_node(graph, [&](Node* user) { note_uses(user); });
  }

  Candidate* find(const Node* value) const {
    return value->id < by_node_.size() ? by_node_[value->id] : nullptr;
  }

  std::vector<Candidate*> all;

 private:
  void note(ArenaVector<Block*>& blocks, Block* block) {
    if (blocks.empty() || blocks.back() != block) blocks.push_back(arena_, block);
  }

  void note_uses(Node* user) {
    for (uint32_t i = 0; i < user->inputs.size(); i++) {
      Candidate* used = find(user->input(i));
      if (used == nullptr) continue;
      Block* block = user->is(kPhi) ? user->block->predecessors[i] : user->block;
      note(used->using_blocks, block);
      if (lets_escape(*user, i, used->layout)) {
        note(used->escaping_blocks, block);
      } else if (user->is(kStore)) {
        used->stores.push_back(arena_, user);
      }
    }
    if (user->state == nullptr) return;
    for_each_value(*user->state, [&](const Node* value) {
      if (Candidate* used = find(value)) note(used->using_blocks, user->block);
    });
  }

  Arena& arena_;
  std::vector<Candidate*> by_node_;
};

}  // namespace

// The copies bring new uses of the objects in their states, but only where a checkpoint has them.
bool sink_allocations(Graph& graph) {
  bool has_changed = false;
  Candidates candidates(graph);
  for (const Candidate* candidate : candidates.all) has_changed |= Sinker(graph, *candidate).run();
  return has_changed;
}

}  // namespace bromo::ir
