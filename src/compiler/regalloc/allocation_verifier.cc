// Checks an allocation by running it on names instead of numbers: each register and slot holds the
// value that every path leaves in it, or nothing. Every read must find the value that it expects,
// and a safepoint spoils each reference that it does not list.
#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "compiler/regalloc/register_allocation.h"

namespace bromo::lir {
namespace {

class AllocationVerifier {
 public:
  explicit AllocationVerifier(const Function& function)
      : function_(function), entries_(function.blocks.size()) {}

  // What is known only shrinks, so a read that fails on the way would fail at the fixed point too.
  std::string run() && {
    entries_[0] = Contents(kRegisterCount + function_.slot_count, Value::kNone);
    for (bool changed = true; changed && error_.empty();) {
      changed = false;
      next_gap_ = next_safepoint_ = 0;
      for (BlockIndex index = 0; index < function_.blocks.size(); index++) {
        run_block(index);
        for (BlockIndex successor : function_.blocks[index].successors) {
          changed |= merge_into(entries_[successor]) && successor <= index;
        }
      }
    }
    return std::move(error_);
  }

 private:
  using Contents = std::vector<Value>;  // Registers, then slots.

  void run_block(BlockIndex index) {
    const Block& block = function_.blocks[index];
    contents_ = entries_[index];
    for (instruction_ = block.begin; instruction_ < block.end; instruction_++) {
      const std::vector<GapMove>& gaps = function_.gap_moves;
      for (; next_gap_ < gaps.size() && gaps[next_gap_].instruction == instruction_; next_gap_++) {
        read(gaps[next_gap_].move.from);
        write(gaps[next_gap_].move.to);
      }
      run_instruction();
    }
    for (const Move& move : block.exit_moves) read(move.from);
    if (block.successors.size() == 1) {
      for (const Phi& phi : function_.blocks[block.successors[0]].phis) forget(phi.result);
    }
    for (const Move& move : block.exit_moves) write(move.to);
  }

  void run_instruction() {
    const Instruction& instruction = function_.instructions[instruction_];
    std::span<const Operand> operands = function_.operands_of(instruction_);
    RegisterSet borrowed = 0;
    RegisterSet written = instruction.clobbers;
    for (const Operand& operand : operands) {
      if (operand.is_use()) read(operand.place());
      if (operand.role == Role::kTemporary) borrowed |= set_of(operand.reg);
      if (!operand.is_use()) written |= set_of(operand.reg);
    }
    for_each_register(written, [&](Register reg) { contents_[reg] = Value::kNone; });
    if (instruction.is_safepoint) run_safepoint(function_.safepoints[next_safepoint_++]);
    for (const Operand& operand : operands) {
      if (operand.is_late()) read(operand.place());
      if (operand.role < Role::kAnywhere &&
          (set_of(operand.reg) & ~(instruction.clobbers | borrowed)) == 0) {
        fail("no usable register for", operand.value);
      }
    }
    if (operands.empty() || operands[0].role != Role::kResult) return;
    forget(operands[0].value);
    write(operands[0].place());
  }

  void run_safepoint(const LiveReferences& live) {
    std::vector<uint8_t> is_listed(contents_.size());
    for_each_register(live.registers, [&](Register reg) { is_listed[reg] = 1; });
    for (uint32_t slot : live.slots) is_listed[kRegisterCount + slot] = 1;
    for (size_t i = 0; i < contents_.size(); i++) {
      bool is_reference = contents_[i] != Value::kNone && function_[contents_[i]].is_reference;
      if (is_listed[i] != 0 && !is_reference) fail("a safepoint lists", contents_[i]);
      if (is_listed[i] == 0 && is_reference) contents_[i] = Value::kNone;
    }
  }

  std::optional<size_t> index_of(Place place) {
    if (place.reg != kAtHome) return place.reg;
    if (function_[place.value].is_constant) return std::nullopt;
    if (function_[place.value].slot != kNoSlot) return kRegisterCount + function_[place.value].slot;
    fail("no slot for", place.value);
    return std::nullopt;
  }

  void read(Place place) {
    std::optional<size_t> index = index_of(place);
    if (index && contents_[*index] != place.value) fail("a read does not find", place.value);
  }
  void write(Place place) {
    if (std::optional<size_t> index = index_of(place)) contents_[*index] = place.value;
  }
  void forget(Value value) { std::ranges::replace(contents_, value, Value::kNone); }

  bool merge_into(Contents& entry) const {
    Contents merged = entry.empty() ? contents_ : entry;
    for (size_t i = 0; i < merged.size(); i++) {
      if (merged[i] != contents_[i]) merged[i] = Value::kNone;
    }
    return std::exchange(entry, merged) != merged;
  }

  void fail(const char* what, Value value) {
    if (!error_.empty()) return;
    error_ = fmt::format("at instruction {}, {} v{}", instruction_, what, to_number(value));
  }

  const Function& function_;
  std::vector<Contents> entries_;
  Contents contents_;
  uint32_t instruction_ = 0;
  size_t next_gap_ = 0;
  size_t next_safepoint_ = 0;
  std::string error_;
};

}  // namespace

std::string verify_allocation(const Function& function) {
  return AllocationVerifier(function).run();
}

}  // namespace bromo::lir
