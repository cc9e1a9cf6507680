// Instruction selection: each node becomes one low-level instruction, which says what it needs of
// the register allocator and names the function that will write its code.
//
//   select.instruction(node, emit_add).result().in_register(left).anywhere(right);
//
// The rules are in the rules/ folder, where each one's two halves stand side by side. They keep to
// one invariant: an int in a register or slot is zero-extended, so that it can serve as an index.
#pragma once

#include <cstdint>
#include <vector>

#include "arch/registers.h"
#include "code/compiled_code.h"
#include "compiler/codegen/lowered_graph.h"

namespace bromo {

class CodeWriter;

using EmitFunction = void (*)(CodeWriter& out, const ir::Node& node);

// The allocator numbers the general registers first, as SavedRegisters does.
constexpr lir::Register register_of(Gpr gpr) { return to_number(gpr); }
constexpr lir::Register xmm_register(int index) { return kGprCount + index; }
constexpr lir::RegisterSet set_of(Gpr gpr) { return lir::set_of(register_of(gpr)); }

inline constexpr int kScratchXmm = kXmmCount - 1;
inline constexpr lir::RegisterSet kAllXmms = ~lir::RegisterSet{0} << kGprCount;

struct Operation {
  // Or just the node, if the instruction performs no guard.
  const ir::Node& first_guard() const { return null_check != nullptr ? *null_check : *node; }

  const ir::Node* node;
  EmitFunction emit;
  const ir::Node* null_check = nullptr;  // A guard that the instruction's access performs.
};

struct Selection : LoweredGraph {
  std::vector<Operation> operations;  // By instruction.
  std::vector<bool> is_folded;        // By node: whether its one user computes it.
};

// A number that fits an instruction's 32 bits, or null.
bool is_immediate(const ir::Node& node);

class Selector {
 public:
  Selector(ir::Graph& graph, const CodeIdentity& identity);

  Selection run() &&;

  // Starts an instruction. What follows adds to it; the result, if any, comes first.
  Selector& instruction(const ir::Node& node, EmitFunction emit);
  Selector& result(lir::Register required = lir::kAtHome);
  // The result may be given the register of these.
  Selector& in_register(const ir::Node* input);
  Selector& register_or_memory(const ir::Node* input);
  Selector& anywhere(const ir::Node* input);  // An immediate, too.
  // Takes it from wherever it is to a register of the instruction's choice, ideally already there.
  Selector& argument(const ir::Node* input, lir::Register preferred = lir::kAtHome);
  // In a register that keeps it until the instruction ends.
  Selector& intact(const ir::Node* input);
  // Live, though no code reads it.
  Selector& kept_alive(const ir::Node* input);
  Selector& address(const ir::Node& access, lir::Role role = lir::Role::kRegister);
  Selector& temporary();
  Selector& clobbers(lir::RegisterSet registers);
  Selector& calls(lir::RegisterSet clobbered);
  // These add the node's state, and come last.
  Selector& traps();
  Selector& safepoint();

  void reserve_outgoing_slots(uint32_t count);
  bool is_folded(const ir::Node& node) const { return selection_.is_folded[node.id]; }

 private:
  void select_block(const ir::Block& block);
  void select_entry_values(const ir::Block& block);
  void select_node(const ir::Node& node);
  void flush_null_check();
  void add_phis(const ir::Block& block, lir::Block& lowered);
  lir::Value value_for(const ir::Node* node);
  Selector& add_operand(lir::Value value, lir::Role role, lir::Register reg = lir::kAtHome);
  void add_state(ir::FrameState& state, lir::Role role);

  ir::Graph& graph_;
  Selection selection_;
  lir::Value temporary_;
  // A guard against null that waits for an access to perform it.
  const ir::Node* null_check_ = nullptr;
  std::vector<uint32_t> last_state_user_;  // By node: an instruction's index, plus one.
};

}  // namespace bromo
