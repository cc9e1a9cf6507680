// The walk over the instructions that gives each operand its register. See register_allocation.h.
#include <algorithm>

#include "base/check.h"
#include "compiler/regalloc/block_entry.h"
#include "compiler/regalloc/register_allocation.h"
#include "compiler/regalloc/stack_slots.h"

namespace bromo::lir {
namespace {

class LinearScan {
 public:
  explicit LinearScan(Function& function)
      : function_(function),
        uses_(find_next_uses(function)),
        preferences_(function),
        entries_(function.blocks.size()),
        exits_(function.blocks.size()),
        states_(function, State{}) {}

  void run() {
    moves_.reserve(2 * function_.instructions.size());
    function_.gap_moves.reserve(function_.instructions.size());
    BlockEntries block_entries(function_, uses_, exits_, preferences_);
    for (BlockIndex index = 0; index < function_.blocks.size(); index++) {
      entries_[index] = block_entries.choose(index);
      scan_block(index);
    }
    for (BlockIndex index = 0; index < function_.blocks.size(); index++) {
      if (function_.blocks[index].predecessors.size() > 1) connect_predecessors(index);
    }
    choose_stores();
    assign_stack_slots(function_, uses_, stale_slots_);
  }

 private:
  struct State {
    Register reg = kAtHome;
    uint32_t next_use = 0;  // An instruction's index, plus any penalties on the way there.
    float definition_frequency = 0;
    float eviction_frequency = 0;  // The sum over the stores that evictions would need.
  };

  // Both kinds of store are noted, and choose_stores keeps one kind for each value.
  enum class Purpose : uint8_t { kTransfer, kStoreAtDefinition, kStoreAtEviction };
  struct PlannedMove {
    GapMove gap;
    Purpose purpose;
  };

  void scan_block(BlockIndex index) {
    const Block& block = function_.blocks[index];
    frequency_ = block.frequency;
    instruction_ = block.begin;
    file_ = entries_[index];
    wanted_by_loop_ = block.loop <= index ? entries_[block.loop].occupied : 0;
    for_each_register(file_.occupied, [&](Register reg) { states_[file_.holders[reg]].reg = reg; });
    for (auto [value, distance] : uses_[index].live_in) {
      states_[value].next_use = block.begin + distance;
    }
    for (const Phi& phi : block.phis) note_definition(phi.result, block.begin);
    for (; instruction_ < block.end; instruction_++) scan_instruction();
    exits_[index] = file_;
    for_each_register(file_.occupied, [&](Register reg) { release(reg); });
  }

  void scan_instruction() {
    const Instruction& instruction = function_.instructions[instruction_];
    std::span<Operand> operands = function_.operands_of(instruction_);
    Operand* result = nullptr;
    if (!operands.empty() && operands[0].role == Role::kResult) result = operands.data();
    RegisterSet clobbers = instruction.clobbers | (result != nullptr ? set_of(result->reg) : 0);

    locked_ = clobbers;
    intact_ = 0;
    load_inputs(operands, instruction.is_call);
    take_temporaries(operands);
    RegisterSet dying = update_next_uses(operands);
    vacate(clobbers & ~dying);
    locate_states(operands, Role::kState);
    for_each_register(dying, [&](Register reg) { release(reg); });
    if (result != nullptr && result->reg == kAtHome) result->reg = choose_result(operands);
    if (instruction.is_safepoint) locate_states(operands, Role::kLateState);
    if (instruction.is_safepoint) note_safepoint();
    for (const Operand& operand : operands) {
      if (operand.is_late() && operand.is_last_use()) release(states_[operand.value].reg);
    }
    if (result != nullptr) define(*result);
  }

  void load_inputs(std::span<Operand> operands, bool is_call) {
    RegisterSet clobbers = locked_;
    for (const Operand& operand : operands) {
      if (operand.role <= Role::kAnywhere) locked_ |= set_of(states_[operand.value].reg);
    }
    for (Operand& operand : operands) {
      if (operand.role >= Role::kAnywhere) continue;
      if ((set_of(states_[operand.value].reg) & ~clobbers) == 0) load(operand.value);
      operand.reg = states_[operand.value].reg;
      if (operand.role == Role::kLateRegister) intact_ |= set_of(operand.reg);
    }
    for (Operand& operand : operands) {
      if (operand.role != Role::kAnywhere) continue;
      if (!is_call && is_worth_loading(operand)) load(operand.value);
      operand.reg = states_[operand.value].reg;
    }
  }

  bool is_worth_loading(const Operand& operand) const {
    return states_[operand.value].reg == kAtHome && operand.next_use < distance::kRareEdge &&
           !function_[operand.value].is_constant && free_for(operand.value, locked_) != 0;
  }

  void load(Value value) {
    Register reg = take_register(value, locked_);
    transfer(value, reg);
    locked_ |= set_of(reg);
  }

  void take_temporaries(std::span<Operand> operands) {
    for (Operand& operand : operands) {
      if (operand.role != Role::kTemporary) continue;
      operand.reg = take_register(operand.value, locked_);
      locked_ |= set_of(operand.reg);
      intact_ |= set_of(operand.reg);
    }
  }

  // Returns the registers that are free once the early operands have been read.
  RegisterSet update_next_uses(std::span<const Operand> operands) {
    RegisterSet dying = 0;
    RegisterSet late = 0;
    for (const Operand& operand : operands) {
      if (!operand.is_use()) continue;
      State& state = states_[operand.value];
      state.next_use = instruction_ + std::min(operand.next_use, distance::kNever);
      if (operand.is_last_use()) dying |= set_of(state.reg);
      if (operand.is_late()) late |= set_of(state.reg);
    }
    return dying & ~late;
  }

  void vacate(RegisterSet registers) {
    for_each_register(registers & file_.occupied, [&](Register reg) {
      Value value = file_.holders[reg];
      RegisterSet free = free_for(value, locked_);
      if (free == 0 || states_[value].next_use - instruction_ >= distance::kNever) {
        return evict(reg);
      }
      transfer(value, pick(value, free));
    });
  }

  void locate_states(std::span<Operand> operands, Role role) {
    for (Operand& operand : operands) {
      if (operand.role == role) operand.reg = states_[operand.value].reg;
    }
  }

  // The register of the first input is the next best thing to a favourite: it saves a copy in a
  // two-address instruction.
  Register choose_result(std::span<const Operand> operands) {
    Value value = operands[0].value;
    RegisterSet excluded = intact_ | function_.instructions[instruction_].clobbers;
    RegisterSet free = free_for(value, excluded);
    Register favourite = preferences_.favourite(value, free);
    if (favourite != kAtHome) return favourite;
    for (const Operand& input : operands.subspan(1)) {
      if (input.role > Role::kAnywhere) break;
      if ((set_of(input.reg) & free) != 0) return input.reg;
    }
    return take_register(value, excluded);
  }

  void define(const Operand& result) {
    if (result.is_last_use()) return;
    file_.put(result.reg, result.value, true);
    states_[result.value].reg = result.reg;
    states_[result.value].next_use = instruction_ + result.next_use;
    preferences_.note_assignment(result.value, result.reg);
    note_definition(result.value, instruction_ + 1);
  }

  void note_definition(Value value, uint32_t next_instruction) {
    State& state = states_[value];
    state.definition_frequency = frequency_;
    if (state.reg == kAtHome) return;
    moves_.push_back(
        {{next_instruction, {{value}, {value, state.reg}}}, Purpose::kStoreAtDefinition});
  }

  void note_safepoint() {
    RegisterSet references = 0;
    for_each_register(file_.occupied, [&](Register reg) {
      Value value = file_.holders[reg];
      if (!function_[value].is_reference) return;
      references |= set_of(reg);
      if (file_.is_unsaved(reg)) stale_slots_.push_back({instruction_, value});
    });
    function_.safepoints.push_back({instruction_, references});
  }

  RegisterSet free_for(Value value, RegisterSet excluded) const {
    return function_.registers_for(value) & ~file_.occupied & ~excluded;
  }

  // A register that the loop's header uses is left for the value that must end up in it.
  Register pick(Value value, RegisterSet free) const {
    Register favourite = preferences_.favourite(value, free);
    if (favourite != kAtHome) return favourite;
    return first_of((free & ~wanted_by_loop_) != 0 ? free & ~wanted_by_loop_ : free);
  }

  Register take_register(Value value, RegisterSet excluded) {
    RegisterSet free = free_for(value, excluded);
    if (free != 0) return pick(value, free);
    Register victim = kAtHome;
    for_each_register(function_.registers_for(value) & ~excluded, [&](Register reg) {
      if (victim == kAtHome || ease_of_evicting(reg) > ease_of_evicting(victim)) victim = reg;
    });
    BROMO_CHECK(victim != kAtHome);
    evict(victim);
    return victim;
  }

  uint32_t ease_of_evicting(Register reg) const {
    constexpr uint32_t kBonusForNoStore = 4;
    const State& state = states_[file_.holders[reg]];
    bool needs_store = file_.is_unsaved(reg) && state.definition_frequency * 2 > frequency_;
    uint32_t distance = std::max(state.next_use, instruction_) - instruction_ + 1;
    return needs_store ? distance : distance * kBonusForNoStore;
  }

  void transfer(Value value, Register to) {
    Register from = states_[value].reg;
    moves_.push_back({{instruction_, {{value, to}, {value, from}}}, Purpose::kTransfer});
    bool is_unsaved = file_.is_unsaved(from);
    release(from);
    file_.put(to, value, is_unsaved);
    states_[value].reg = to;
  }

  void evict(Register reg) {
    Value value = file_.holders[reg];
    if (file_.is_unsaved(reg)) {
      moves_.push_back({{instruction_, {{value}, {value, reg}}}, Purpose::kStoreAtEviction});
      note_eviction(value, frequency_);
    }
    release(reg);
  }

  void note_eviction(Value value, float frequency) {
    states_[value].eviction_frequency += frequency;
    function_[value].slot = 0;
  }

  void release(Register reg) {
    if (reg == kAtHome) return;
    states_[file_.holders[reg]].reg = kAtHome;
    file_.clear(reg);
  }

  void connect_predecessors(BlockIndex index) {
    const Block& block = function_.blocks[index];
    const RegisterFile& entry = entries_[index];
    for_each_register(entry.occupied, [&](Register reg) { states_[entry.holders[reg]].reg = reg; });
    for (BlockIndex predecessor : block.predecessors) connect(predecessor, index);
    for_each_register(entry.occupied,
                      [&](Register reg) { states_[entry.holders[reg]].reg = kAtHome; });
  }

  // State::reg says where the block at `to` expects each value.
  void connect(BlockIndex from, BlockIndex to) {
    Block& predecessor = function_.blocks[from];
    const ArenaVector<Phi>& phis = function_.blocks[to].phis;
    const RegisterFile& exit = exits_[from];
    for (const NextUse& use : uses_[to].live_in) {
      Place target{use.value, states_[use.value].reg};
      auto phi = std::ranges::find(phis, use.value, &Phi::result);
      if (phi != phis.end()) {
        Value input = function_.input_of(*phi, to, from);
        predecessor.exit_moves.push_back(*function_.arena, {target, {input, exit.find(input)}});
        if (target.reg == kAtHome) function_[use.value].slot = 0;
        continue;
      }
      Place source{use.value, exit.find(use.value)};
      if (target.reg != kAtHome && target.reg != source.reg) {
        predecessor.exit_moves.push_back(*function_.arena, {target, source});
      }
      if (exit.is_unsaved(source.reg) && !entries_[to].is_unsaved(target.reg)) {
        edge_stores_.push_back({from, source});
        note_eviction(use.value, predecessor.frequency);
      }
    }
  }

  // A tie goes to the definition, where one store does for all.
  bool is_stored_at_definition(Value value) const {
    constexpr float kTie = 0.9F;
    const State& state = states_[value];
    return function_[value].slot != kNoSlot &&
           state.eviction_frequency >= state.definition_frequency * kTie;
  }

  void choose_stores() {
    for (const auto& [gap, purpose] : moves_) {
      if (purpose == Purpose::kTransfer ||
          is_stored_at_definition(gap.move.to.value) == (purpose == Purpose::kStoreAtDefinition)) {
        function_.gap_moves.push_back(gap);
      }
    }
    for (auto [block, source] : edge_stores_) {
      if (is_stored_at_definition(source.value)) continue;
      function_.blocks[block].exit_moves.push_back(*function_.arena, {{source.value}, source});
    }
    std::erase_if(stale_slots_, [&](StaleSlot stale) {
      return function_[stale.value].slot == kNoSlot || is_stored_at_definition(stale.value);
    });
  }

  Function& function_;
  std::vector<BlockUses> uses_;
  Preferences preferences_;
  std::vector<RegisterFile> entries_, exits_;
  ValueMap<State> states_;
  std::vector<PlannedMove> moves_;
  std::vector<std::pair<BlockIndex, Place>> edge_stores_;
  std::vector<StaleSlot> stale_slots_;

  RegisterFile file_;
  uint32_t instruction_ = 0;
  float frequency_ = 0;
  RegisterSet wanted_by_loop_ = 0;
  RegisterSet locked_ = 0;  // What the current instruction reads, borrows or clobbers.
  RegisterSet intact_ = 0;  // What its result must stay out of.
};

}  // namespace

void allocate_registers(Function& function) { LinearScan(function).run(); }

}  // namespace bromo::lir
