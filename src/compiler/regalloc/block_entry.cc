#include "compiler/regalloc/block_entry.h"

#include <algorithm>

namespace bromo::lir {
namespace {

// A path that takes less than this share of the flow may reload whatever suits the others.
constexpr float kMinorShare = 0.1F;
constexpr int kMostLeftForResults = 3;

}  // namespace

BlockEntries::BlockEntries(const Function& function, std::span<const BlockUses> uses,
                           std::span<const RegisterFile> exits, Preferences& preferences)
    : function_(function),
      uses_(uses),
      exits_(exits),
      preferences_(preferences),
      loops_(function.blocks.size()),
      phis_(function, nullptr),
      arriving_(function, kAtHome) {
  for (BlockIndex index = 0; index < function.blocks.size(); index++) {
    const Block& block = function.blocks[index];
    if (block.loop == kNoBlock) continue;
    Loop& loop = loops_[block.loop];
    if (uses[index].has_call) loop.call_frequency += block.frequency;
    if (block.frequency >= function.blocks[block.loop].frequency * kMinorShare) {
      for (int bank = 0; bank < kBankCount; bank++) {
        loop.pressure[bank] = std::max(loop.pressure[bank], uses[index].pressure[bank]);
      }
    }
    for (BlockIndex successor : block.successors) {
      loop.has_inner_loop |= function.blocks[successor].loop_depth > block.loop_depth;
    }
  }
}

RegisterFile BlockEntries::choose(BlockIndex index) {
  const Block& block = function_.blocks[index];
  BlockIndex main_predecessor = kNoBlock;
  bool is_loop_header = false;
  for (BlockIndex predecessor : block.predecessors) {
    if (predecessor >= index) {
      is_loop_header = true;
    } else if (main_predecessor == kNoBlock || function_.blocks[predecessor].frequency >
                                                   function_.blocks[main_predecessor].frequency) {
      main_predecessor = predecessor;
    }
  }
  if (main_predecessor == kNoBlock) return {};

  list_candidates(index, main_predecessor);
  if (is_loop_header) {
    keep_useful_in_loop(index);
  } else {
    keep_useful_at_merge(index, main_predecessor);
  }
  RegisterFile file = assign_registers(index);
  if (is_loop_header) {
    for_each_register(file.occupied,
                      [&](Register reg) { preferences_.pin(file.holders[reg], reg); });
  }
  return file;
}

void BlockEntries::list_candidates(BlockIndex index, BlockIndex main_predecessor) {
  const Block& block = function_.blocks[index];
  const RegisterFile& exit = exits_[main_predecessor];
  for (const Phi& phi : block.phis) phis_[phi.result] = &phi;
  for_each_register(exit.occupied, [&](Register reg) { arriving_[exit.holders[reg]] = reg; });
  candidates_.clear();
  for (auto [value, distance] : uses_[index].live_in) {
    const Phi* phi = phis_[value];
    Value source = phi == nullptr ? value : function_.input_of(*phi, index, main_predecessor);
    candidates_.push_back({value, distance, phi, arriving_[source]});
  }
  for_each_register(exit.occupied, [&](Register reg) { arriving_[exit.holders[reg]] = kAtHome; });
  for (const Phi& phi : block.phis) phis_[phi.result] = nullptr;
}

// The main predecessor is left with nothing to do, unless it would make the others reload a value
// that the next call evicts again.
void BlockEntries::keep_useful_at_merge(BlockIndex index, BlockIndex main_predecessor) {
  const Block& block = function_.blocks[index];
  bool others_are_minor =
      block.predecessors.size() == 1 ||
      function_.blocks[main_predecessor].frequency >= block.frequency * (1 - kMinorShare);
  std::erase_if(candidates_, [&](const Candidate& candidate) {
    bool is_needed = candidate.distance < distance::kCall;
    if (candidate.arriving == kAtHome) return candidate.phi == nullptr || !is_needed;
    return !is_needed && !others_are_minor && !is_in_register_on_every_edge(candidate, index);
  });
}

// What the loop uses comes first. What only passes through may have the registers that are spare.
void BlockEntries::keep_useful_in_loop(BlockIndex index) {
  std::ranges::sort(candidates_, {}, &Candidate::distance);
  std::array<int, kBankCount> spare = spare_registers(index);
  std::array<int, kBankCount> free{};
  for (int bank = 0; bank < kBankCount; bank++) {
    // Whatever made way for the loop's own results would be reloaded on every back edge.
    int all = std::popcount(function_.allocatable[bank]);
    int excess = static_cast<int>(loops_[index].pressure[bank]) - all;
    free[bank] = all - std::clamp(excess, 0, kMostLeftForResults);
  }
  std::erase_if(candidates_, [&](const Candidate& candidate) {
    int bank = to_number(function_[candidate.value].bank);
    if (candidate.distance >= distance::kRareEdge) {
      bool is_worth_loading = candidate.phi != nullptr || candidate.distance < distance::kLoopExit;
      if (candidate.arriving == kAtHome && !is_worth_loading) return true;
      // An inner loop may evict it, and only a phi would be loaded in each iteration anyway.
      if (loops_[index].has_inner_loop && candidate.phi == nullptr) return true;
      if (spare[bank]-- <= 0) return true;
    }
    return free[bank]-- <= 0;
  });
}

std::array<int, kBankCount> BlockEntries::spare_registers(BlockIndex header) const {
  const Block& block = function_.blocks[header];
  const Loop& loop = loops_[header];
  std::array<int, kBankCount> spare{};
  if (block.loop != header) return spare;
  if (loop.call_frequency > block.frequency * kMinorShare) return spare;
  for (int bank = 0; bank < kBankCount; bank++) {
    // One is held back for a result that cannot share the register of an input.
    spare[bank] =
        std::popcount(function_.allocatable[bank]) - static_cast<int>(loop.pressure[bank]) - 1;
  }
  return spare;
}

RegisterFile BlockEntries::assign_registers(BlockIndex index) {
  RegisterFile file;
  auto put = [&](Candidate& candidate, Register reg) {
    file.put(reg, candidate.value, is_unsaved_on_some_edge(candidate, index));
    preferences_.note_assignment(candidate.value, reg);
    candidate.value = Value::kNone;
  };
  // A phi inherits the register of its input only if that input does not live on in it.
  for (bool phis : {false, true}) {
    for (Candidate& candidate : candidates_) {
      if ((candidate.phi != nullptr) != phis) continue;
      if ((set_of(candidate.arriving) & ~file.occupied) != 0) put(candidate, candidate.arriving);
    }
  }
  for (Candidate& candidate : candidates_) {
    if (candidate.value == Value::kNone) continue;
    RegisterSet free = function_.registers_for(candidate.value) & ~file.occupied;
    if (free == 0) continue;
    Register favourite = preferences_.favourite(candidate.value, free);
    put(candidate, favourite != kAtHome ? favourite : first_of(free));
  }
  return file;
}

bool BlockEntries::is_in_register_on_every_edge(const Candidate& candidate,
                                                BlockIndex index) const {
  return std::ranges::all_of(function_.blocks[index].predecessors, [&](BlockIndex predecessor) {
    Value source = candidate.phi == nullptr
                       ? candidate.value
                       : function_.input_of(*candidate.phi, index, predecessor);
    return function_[source].is_constant || exits_[predecessor].find(source) != kAtHome;
  });
}

bool BlockEntries::is_unsaved_on_some_edge(const Candidate& candidate, BlockIndex index) const {
  if (candidate.phi != nullptr) return true;
  std::span<const BlockIndex> predecessors = function_.blocks[index].predecessors;
  if (predecessors.size() == 1) return exits_[predecessors[0]].is_unsaved(candidate.arriving);
  return std::ranges::any_of(predecessors, [&](BlockIndex predecessor) {
    const RegisterFile& exit = exits_[predecessor];
    return predecessor < index && exit.is_unsaved(exit.find(candidate.value));
  });
}

}  // namespace bromo::lir
