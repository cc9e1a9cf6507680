// The low-level IR: machine instructions in SSA form, as the register allocator sees them. What an
// instruction does is the target's business. Here it only reads, writes and destroys registers.
//
// Every value has a home: a stack slot or, for a constant, the instruction that makes it again.
// Allocation says for each operand which register holds it, or that it is at home.
#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "base/arena.h"
#include "base/bits.h"

namespace bromo::lir {

using Register = uint8_t;
using RegisterSet = uint32_t;

inline constexpr int kRegisterCount = 32;
inline constexpr Register kAtHome = 0xff;

constexpr RegisterSet set_of(Register reg) { return reg == kAtHome ? 0 : RegisterSet{1} << reg; }
constexpr Register first_of(RegisterSet set) {
  return static_cast<Register>(std::countr_zero(set));
}

template <typename Visit>
void for_each_register(RegisterSet set, Visit visit) {
  for (; set != 0; set &= set - 1) visit(first_of(set));
}

enum class Bank : uint8_t { kGeneral, kFloat };
inline constexpr int kBankCount = 2;

enum class Value : uint32_t { kNone = UINT32_MAX };
using BlockIndex = uint32_t;
inline constexpr BlockIndex kNoBlock = UINT32_MAX;
inline constexpr uint32_t kNoSlot = UINT32_MAX;

struct ValueInfo {
  Bank bank = Bank::kGeneral;
  bool is_reference = false;
  bool is_constant = false;  // No instruction defines it.
  Register hint = kAtHome;
  uint32_t slot = kNoSlot;  // Set by allocation, if the value is ever at home.
};

// "Early" operands are read before anything is written, so the result may share their register.
enum class Role : uint8_t {
  kRegister,      // Early, in a register that the instruction does not clobber.
  kLateRegister,  // The same, and left intact.
  kAnywhere,      // Read first of all, from any register or from home.
  kState,         // Early, wherever it happens to be: only deoptimisation reads it.
  kLateState,     // The same, and left intact. Only at a safepoint.
  kTemporary,     // A register of its own. `value` only gives the bank.
  kResult,        // The first operand, if any. A `reg` that is set beforehand is required.
};

// A value, and where it is.
struct Place {
  Value value = Value::kNone;
  Register reg = kAtHome;
};

struct Operand {
  static constexpr uint32_t kDead = UINT32_MAX;

  bool is_use() const { return role < Role::kTemporary; }
  bool is_state() const { return role == Role::kState || role == Role::kLateState; }
  bool is_late() const { return role == Role::kLateRegister || role == Role::kLateState; }
  bool is_last_use() const { return next_use == kDead; }
  Place place() const { return {value, reg}; }

  Value value;
  Role role;
  Register reg = kAtHome;
  uint32_t next_use = 0;  // The distance from this instruction. See next_uses.h.
};

struct Instruction {
  uint32_t first_operand = 0;
  uint32_t operand_count = 0;
  RegisterSet clobbers = 0;
  bool is_call = false;       // It clobbers most registers, so it is no use loading any before it.
  bool is_safepoint = false;  // The collector may move what is live across it.
};

// What a safepoint keeps alive.
struct LiveReferences {
  uint32_t instruction;
  RegisterSet registers = 0;
  std::span<uint32_t> slots;
};

struct Move {
  Place to, from;
};

// Runs before an instruction, after the moves that precede it in the list.
struct GapMove {
  uint32_t instruction;
  Move move;
};

struct Phi {
  Value result;
  uint32_t first_input;  // In Function::phi_inputs: one for each predecessor.
};

// The last instruction of a block transfers control, and has no result.
struct Block {
  uint32_t begin = 0, end = 0;  // Its instructions.
  std::span<BlockIndex> predecessors, successors;
  ArenaVector<Phi> phis;
  float frequency = 1;
  BlockIndex loop = kNoBlock;  // The header of the innermost loop around it, or itself.
  uint16_t loop_depth = 0;

  // Set by allocation: what to do, all at once, before the jump to the only successor.
  ArenaVector<Move> exit_moves;
};

// Blocks are in reverse postorder, and no edge is critical.
struct Function {
  Value add_value(ValueInfo info) {
    values.push_back(info);
    return static_cast<Value>(values.size() - 1);
  }
  ValueInfo& operator[](Value value) { return values[to_number(value)]; }
  const ValueInfo& operator[](Value value) const { return values[to_number(value)]; }

  std::span<Operand> operands_of(uint32_t instruction) {
    const Instruction& owner = instructions[instruction];
    return {operands.data() + owner.first_operand, owner.operand_count};
  }
  std::span<const Operand> operands_of(uint32_t instruction) const {
    const Instruction& owner = instructions[instruction];
    return {operands.data() + owner.first_operand, owner.operand_count};
  }
  Value input_of(const Phi& phi, BlockIndex block, BlockIndex predecessor) const {
    uint32_t index = 0;
    while (blocks[block].predecessors[index] != predecessor) index++;
    return phi_inputs[phi.first_input + index];
  }
  RegisterSet registers_for(Value value) const {
    return allocatable[to_number((*this)[value].bank)];
  }

  Arena* arena = nullptr;  // For the many small lists.
  RegisterSet allocatable[kBankCount] = {};
  std::vector<ValueInfo> values;
  std::vector<Block> blocks;
  std::vector<Instruction> instructions;
  std::vector<Operand> operands;
  std::vector<Value> phi_inputs;

  // Set by allocation. The lists are in the order of their instructions.
  std::vector<GapMove> gap_moves;
  std::vector<LiveReferences> safepoints;
  uint32_t slot_count = 0;
};

// A table with one entry for each value.
template <typename T>
class ValueMap {
 public:
  ValueMap(const Function& function, T initial) : entries_(function.values.size(), initial) {}

  T& operator[](Value value) { return entries_[to_number(value)]; }
  const T& operator[](Value value) const { return entries_[to_number(value)]; }

 private:
  std::vector<T> entries_;
};

}  // namespace bromo::lir
