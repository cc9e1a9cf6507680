// Chooses what the registers hold at the top of each block.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "compiler/regalloc/next_uses.h"
#include "compiler/regalloc/register_file.h"

namespace bromo::lir {

class BlockEntries {
 public:
  // `exits` is filled in as the scan goes, and is known for every block before the one asked about.
  BlockEntries(const Function& function, std::span<const BlockUses> uses,
               std::span<const RegisterFile> exits, Preferences& preferences);

  RegisterFile choose(BlockIndex index);

 private:
  // A value that is live at the top of the block.
  struct Candidate {
    Value value;
    uint32_t distance;
    const Phi* phi;     // If this block defines it.
    Register arriving;  // Where the most frequent predecessor leaves it.
  };
  struct Loop {
    std::array<uint32_t, kBankCount> pressure{};
    float call_frequency = 0;
    bool has_inner_loop = false;
  };

  void list_candidates(BlockIndex index, BlockIndex main_predecessor);
  void keep_useful_at_merge(BlockIndex index, BlockIndex main_predecessor);
  void keep_useful_in_loop(BlockIndex index);
  std::array<int, kBankCount> spare_registers(BlockIndex header) const;
  RegisterFile assign_registers(BlockIndex index);
  bool is_in_register_on_every_edge(const Candidate& candidate, BlockIndex index) const;
  bool is_unsaved_on_some_edge(const Candidate& candidate, BlockIndex index) const;

  const Function& function_;
  std::span<const BlockUses> uses_;
  std::span<const RegisterFile> exits_;
  Preferences& preferences_;
  std::vector<Loop> loops_;  // By header.
  ValueMap<const Phi*> phis_;
  ValueMap<Register> arriving_;
  std::vector<Candidate> candidates_;
};

}  // namespace bromo::lir
