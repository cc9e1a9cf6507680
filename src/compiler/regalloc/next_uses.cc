#include "compiler/regalloc/next_uses.h"

#include <algorithm>

namespace bromo::lir {
namespace {

constexpr float kRareProbability = 0.02F;

class NextUseAnalysis {
 public:
  explicit NextUseAnalysis(Function& function)
      : function_(function),
        result_(function.blocks.size()),
        entries_(function, Entry{}),
        phi_of_(function, nullptr),
        phi_block_(function, kNoBlock) {
    for (BlockIndex index = 0; index < function.blocks.size(); index++) {
      for (const Phi& phi : function.blocks[index].phis) {
        phi_of_[phi.result] = &phi;
        phi_block_[phi.result] = index;
      }
    }
  }

  // Without loops, one backward pass is all. With them, blocks whose successors changed go again.
  std::vector<BlockUses> run() && {
    std::vector<uint8_t> is_stale(function_.blocks.size(), 1);
    for (bool again = true; again;) {
      again = false;
      for (auto index = static_cast<BlockIndex>(function_.blocks.size()); index-- > 0;) {
        if (is_stale[index] == 0) continue;
        is_stale[index] = 0;
        if (!scan_block(index)) continue;
        for (BlockIndex predecessor : function_.blocks[index].predecessors) {
          is_stale[predecessor] = 1;
          again |= predecessor >= index;
        }
      }
    }
    return std::move(result_);
  }

 private:
  static constexpr int64_t kNotLive = INT64_MAX;
  static constexpr int64_t kStateOnly = INT64_MAX / 2;

  // The scan runs backwards from position zero, at the block's end.
  struct Entry {
    int64_t position = kNotLive;
    bool is_listed = false;
    bool is_pressing = false;
  };

  // Returns whether the block's live-in list changed.
  bool scan_block(BlockIndex index) {
    const Block& block = function_.blocks[index];
    BlockUses& uses = result_[index];
    position_ = 0;
    pressure_ = {};
    for (BlockIndex successor : block.successors) enter_from(successor, index);
    for (uint32_t instruction = block.end; instruction-- > block.begin;) {
      scan_instruction(instruction, uses);
    }
    return publish(uses.live_in);
  }

  void enter_from(BlockIndex successor, BlockIndex index) {
    uint32_t length = edge_length(function_.blocks[index], function_.blocks[successor]);
    for (auto [value, distance] : result_[successor].live_in) {
      if (phi_block_[value] == successor) {
        value = function_.input_of(*phi_of_[value], successor, index);
        if (function_[value].is_constant) continue;
      }
      note_use(value, int64_t{distance} + length);
    }
  }

  static uint32_t edge_length(const Block& from, const Block& to) {
    if (to.loop_depth < from.loop_depth) return distance::kLoopExit;
    return to.frequency < from.frequency * kRareProbability ? distance::kRareEdge : 0;
  }

  void scan_instruction(uint32_t instruction, BlockUses& uses) {
    std::span<Operand> operands = function_.operands_of(instruction);
    std::array<uint32_t, kBankCount> written{};
    for (Operand& operand : operands) {
      operand.next_use = distance_to(operand.value);
      if (operand.role == Role::kTemporary) written[bank_of(operand.value)]++;
    }
    for (int bank = 0; bank < kBankCount; bank++) {
      uses.pressure[bank] = std::max(uses.pressure[bank], pressure_[bank] + written[bank]);
    }
    bool is_call = function_.instructions[instruction].is_call;
    uses.has_call |= is_call;
    position_ -= is_call ? distance::kCall : 1;
    for (const Operand& operand : operands) {
      if (operand.role == Role::kResult) note_definition(operand.value);
      if (!operand.is_use()) continue;
      // An argument can go straight from home to where the callee wants it.
      bool is_argument = is_call && operand.role == Role::kAnywhere;
      int64_t position = position_ + (is_argument ? distance::kRareEdge : 0);
      note_use(operand.value, operand.is_state() ? kStateOnly : position);
    }
  }

  uint32_t distance_to(Value value) const {
    int64_t position = entries_[value].position;
    if (position == kNotLive) return Operand::kDead;
    return static_cast<uint32_t>(std::min<int64_t>(position - position_, distance::kNever));
  }

  void note_use(Value value, int64_t position) {
    Entry& entry = entries_[value];
    entry.position = std::min(entry.position, position);
    if (!entry.is_listed) listed_.push_back(value);
    entry.is_listed = true;
    if (entry.is_pressing || position - position_ >= distance::kRareEdge) return;
    entry.is_pressing = true;
    pressure_[bank_of(value)]++;
  }

  void note_definition(Value value) {
    Entry& entry = entries_[value];
    if (entry.is_pressing) pressure_[bank_of(value)]--;
    entry.is_pressing = false;
    entry.position = kNotLive;
  }

  // Sets only grow and distances only shrink, so a size and a sum tell whether anything changed.
  bool publish(ArenaVector<NextUse>& live_in) {
    size_t old_size = live_in.size();
    uint64_t old_sum = total_distance(live_in);
    live_in.clear();
    live_in.reserve(*function_.arena, listed_.size());
    for (Value value : listed_) {
      uint32_t distance = distance_to(value);
      entries_[value] = {};
      if (distance == Operand::kDead || function_[value].is_constant) continue;
      live_in.push_back(*function_.arena, {value, distance});
    }
    listed_.clear();
    return live_in.size() != old_size || total_distance(live_in) != old_sum;
  }

  static uint64_t total_distance(const ArenaVector<NextUse>& uses) {
    uint64_t sum = 0;
    for (const NextUse& use : uses) sum += use.distance;
    return sum;
  }

  int bank_of(Value value) const { return to_number(function_[value].bank); }

  Function& function_;
  std::vector<BlockUses> result_;
  ValueMap<Entry> entries_;
  ValueMap<const Phi*> phi_of_;
  ValueMap<BlockIndex> phi_block_;
  std::vector<Value> listed_;
  int64_t position_ = 0;
  std::array<uint32_t, kBankCount> pressure_{};
};

}  // namespace

std::vector<BlockUses> find_next_uses(Function& function) {
  return NextUseAnalysis(function).run();
}

}  // namespace bromo::lir
