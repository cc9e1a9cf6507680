#include "compiler/codegen/block_layout.h"

#include <algorithm>
#include <numeric>

namespace bromo {
namespace {

using lir::BlockIndex;
using lir::kNoBlock;

// A block is rare if it runs this much less often than the header of its loop, or the entry.
constexpr float kRareShare = 0.01F;
constexpr float kJumpBonus = 2;
constexpr float kExitTestDiscount = 0.25F;

class Chains {
 public:
  explicit Chains(size_t block_count)
      : next_(block_count, kNoBlock), has_previous_(block_count), other_end_(block_count) {
    std::iota(other_end_.begin(), other_end_.end(), 0);
  }

  // Does nothing unless `from` ends a chain and `to` starts another.
  void join(BlockIndex from, BlockIndex to) {
    if (next_[from] != kNoBlock || has_previous_[to] || other_end_[from] == to) return;
    next_[from] = to;
    has_previous_[to] = true;
    BlockIndex head = other_end_[from];
    BlockIndex tail = other_end_[to];
    other_end_[head] = tail;
    other_end_[tail] = head;
  }
  bool is_head(BlockIndex block) const { return !has_previous_[block]; }
  BlockIndex next(BlockIndex block) const { return next_[block]; }

 private:
  std::vector<BlockIndex> next_;
  std::vector<bool> has_previous_;
  std::vector<BlockIndex> other_end_;  // Of a block at either end of its chain.
};

class Layout {
 public:
  Layout(const lir::Function& function, const std::vector<bool>& is_empty)
      : blocks_(function.blocks), chains_(blocks_.size()) {
    find_destinations(is_empty);
  }

  BlockLayout run() && {
    join_chains();
    for (bool rare : {false, true}) {
      for (BlockIndex head = 0; head < blocks_.size(); head++) {
        if (!is_placed(head) || !chains_.is_head(head) || is_rare(head) != rare) continue;
        for (BlockIndex block = head; block != kNoBlock; block = chains_.next(block)) {
          result_.order.push_back(block);
        }
      }
    }
    return std::move(result_);
  }

 private:
  struct Edge {
    BlockIndex from, to;
    float value;
  };

  // Only a loop's header has an earlier predecessor than itself, and that is never skipped.
  void find_destinations(const std::vector<bool>& is_empty) {
    std::vector<BlockIndex>& destinations = result_.destinations;
    destinations.resize(blocks_.size());
    std::iota(destinations.begin(), destinations.end(), 0);
    for (auto index = static_cast<BlockIndex>(blocks_.size()); index-- > 1;) {
      if (!is_empty[index] || blocks_[index].loop == index) continue;
      destinations[index] = destinations[blocks_[index].successors[0]];
    }
  }

  void join_chains() {
    std::vector<Edge> edges;
    edges.reserve(2 * blocks_.size());
    for (BlockIndex from = 0; from < blocks_.size(); from++) {
      if (!is_placed(from)) continue;
      const lir::Block& block = blocks_[from];
      for (BlockIndex successor : block.successors) {
        BlockIndex to = result_.destinations[successor];
        if (is_rare(from) != is_rare(to)) continue;
        edges.push_back({from, to, value_of(block, blocks_[successor])});
      }
    }
    std::ranges::sort(edges, {},
                      [](const Edge& edge) { return std::pair(-edge.value, edge.from); });
    for (const Edge& edge : edges) chains_.join(edge.from, edge.to);
  }

  float value_of(const lir::Block& from, const lir::Block& to) const {
    if (from.successors.size() == 1) return from.frequency * kJumpBonus;
    bool is_exit_test = std::ranges::any_of(from.successors, [&](BlockIndex successor) {
      return blocks_[successor].loop_depth < from.loop_depth && !is_rare(successor);
    });
    return to.frequency * (is_exit_test ? kExitTestDiscount : 1);
  }

  bool is_placed(BlockIndex index) const { return result_.destinations[index] == index; }
  bool is_rare(BlockIndex index) const {
    const lir::Block& block = blocks_[index];
    float usual = blocks_[block.loop == kNoBlock ? 0 : block.loop].frequency;
    return block.frequency < usual * kRareShare;
  }

  const std::vector<lir::Block>& blocks_;
  Chains chains_;
  BlockLayout result_;
};

}  // namespace

BlockLayout lay_out_blocks(const lir::Function& function, const std::vector<bool>& is_empty) {
  return Layout(function, is_empty).run();
}

}  // namespace bromo
