#include "x64/backend/selector.h"

#include "arch/frame_layout.h"
#include "gc/barrier.h"
#include "model/method.h"
#include "x64/backend/folding.h"
#include "x64/backend/rules/rules.h"

namespace bromo {
namespace {

using ir::Node;
using ir::Opcode;
using lir::Role;

constexpr lir::RegisterSet kReserved = set_of(Gpr::kRsp) | set_of(Gpr::kRbp) |
                                       set_of(kThreadRegister) | set_of(kScratchRegister) |
                                       lir::set_of(xmm_register(kScratchXmm));

// Code that takes over an interpreter frame puts its slots below that frame's locals.
uint32_t first_frame_slot(const CodeIdentity& identity) {
  int offset = identity.osr_bci ? frame_layout::slot_offset(identity.method->max_locals)
                                : frame_layout::kOriginalReturnAddress - frame_layout::kSlotSize;
  return -offset / frame_layout::kSlotSize;
}

bool is_null_check(const Node& node) {
  return node.is(Opcode::kGuard) && node.condition == ir::Condition::kNotEqual &&
         node.input(1)->is_null();
}

// Nothing is mapped in the first page.
bool faults_on_null(const Node& node, const Node* object) {
  if (node.is(Opcode::kLoadClass) || node.is(Opcode::kArrayLength)) return node.input(0) == object;
  if (!node.is(Opcode::kLoad) && !node.is(Opcode::kStore)) return false;
  // The snapshot barrier would fault first.
  bool is_reference_store = node.is(Opcode::kStore) && node.access.type == BasicType::kReference;
  if (is_reference_store && has_snapshot_barrier()) return false;
  return node.base() == object && node.index() == nullptr &&
         static_cast<uint32_t>(node.access.offset) < kPageSize - sizeof(uint64_t);
}

// A comparison is the first machine instruction of these, so nothing is lost when it faults.
const Node& access_of(const Node& node, const std::vector<bool>& is_folded) {
  if (!node.is(Opcode::kGuard) && !node.is(Opcode::kBranch)) return node;
  for (const Node* input : node.inputs) {
    if (is_folded[input->id]) return *input;
  }
  return node;
}

std::span<lir::BlockIndex> indices_of(const ArenaVector<ir::Block*>& blocks, Arena& arena) {
  std::span<lir::BlockIndex> indices = arena.uninitialized_array<lir::BlockIndex>(blocks.size());
  std::ranges::transform(blocks, indices.begin(), &ir::Block::id);
  return indices;
}

bool is_entry_value(const Node& node) {
  return node.is(Opcode::kParameter) || node.is(Opcode::kOsrLocal);
}

}  // namespace

bool is_immediate(const Node& node) {
  return node.is(Opcode::kConstant) && !ir::is_floating(node.type) &&
         node.bits == static_cast<int32_t>(node.bits);
}

Selector::Selector(ir::Graph& graph, const CodeIdentity& identity)
    : graph_(graph), last_state_user_(graph.node_count()) {
  selection_.arena = &graph.arena();
  selection_.allocatable[to_number(lir::Bank::kGeneral)] = ~kAllXmms & ~kReserved;
  selection_.allocatable[to_number(lir::Bank::kFloat)] = kAllXmms & ~kReserved;
  selection_.first_frame_slot = first_frame_slot(identity);
  selection_.values_by_node.assign(graph.node_count(), lir::Value::kNone);
  selection_.is_folded = identity.tier == Tier::kOptimized ? find_foldable_nodes(graph)
                                                           : std::vector<bool>(graph.node_count());
  size_t node_count = 0;
  for (const ir::Block* block : graph.blocks) node_count += block->nodes.size();
  selection_.instructions.reserve(node_count);
  selection_.operations.reserve(node_count);
  selection_.values.reserve(node_count);
  selection_.nodes_by_value.reserve(node_count);
  selection_.operands.reserve(8 * node_count);
  selection_.blocks.reserve(graph.blocks.size());
  temporary_ = selection_.add_value({});
  selection_.nodes_by_value.push_back(nullptr);
}

Selection Selector::run() && {
  for (const ir::Block* block : graph_.blocks) select_block(*block);
  return std::move(selection_);
}

void Selector::select_block(const ir::Block& block) {
  lir::Block& lowered = selection_.blocks.emplace_back();
  lowered.predecessors = indices_of(block.predecessors, graph_.arena());
  lowered.successors = indices_of(block.successors, graph_.arena());
  lowered.frequency = block.frequency;
  lowered.loop = block.loop == nullptr ? lir::kNoBlock : block.loop->header->id;
  lowered.loop_depth = block.loop_depth();
  add_phis(block, lowered);

  lowered.begin = selection_.instructions.size();
  select_entry_values(block);
  for (const Node* node : block.nodes) {
    if (!is_entry_value(*node) && !is_folded(*node)) select_node(*node);
  }
  lowered.end = selection_.instructions.size();
}

void Selector::add_phis(const ir::Block& block, lir::Block& lowered) {
  for (const Node* phi : block.phis) {
    if (block.predecessors.size() == 1) {
      selection_.values_by_node[phi->id] = value_for(phi->input(0));
      continue;
    }
    lowered.phis.push_back(graph_.arena(),
                           {value_for(phi), static_cast<uint32_t>(selection_.phi_inputs.size())});
    for (const Node* input : phi->inputs) selection_.phi_inputs.push_back(value_for(input));
  }
}

// What arrives in registers is claimed before anything else can be put there.
void Selector::select_entry_values(const ir::Block& block) {
  if (block.predecessors.size() == 1) {
    const ir::Block& predecessor = *block.predecessors[0];
    if (predecessor.last()->has(ir::kCalls) && predecessor.successors[0] == &block) {
      rules::select_call_result(*this, *predecessor.last());
    }
  }
  if (!block.predecessors.empty()) return;
  for (bool in_register : {true, false}) {
    for (const Node* node : block.nodes) {
      if (!is_entry_value(*node)) continue;
      bool is_in_register = node->is(Opcode::kParameter) && node->bits < kRegisterSlots;
      if (is_in_register == in_register) rules::select(*this, *node);
    }
  }
}

// A null check may wait while nodes pass that neither need it nor can be observed.
void Selector::select_node(const Node& node) {
  if (null_check_ != nullptr &&
      faults_on_null(access_of(node, selection_.is_folded), null_check_->input(0))) {
    rules::select(*this, node);
    selection_.operations.back().null_check = null_check_;
    add_state(*std::exchange(null_check_, nullptr)->state, Role::kState);
    return;
  }
  if (!node.has(ir::kPure) || node.has(ir::kGuarded) ||
      has_folded_load(node, selection_.is_folded)) {
    flush_null_check();
  }
  if (is_null_check(node)) {
    null_check_ = &node;
  } else {
    rules::select(*this, node);
  }
}

void Selector::flush_null_check() {
  if (null_check_ != nullptr) rules::select(*this, *std::exchange(null_check_, nullptr));
}

lir::Value Selector::value_for(const Node* node) {
  lir::Value& value = selection_.values_by_node[node->id];
  if (value != lir::Value::kNone) return value;
  selection_.nodes_by_value.push_back(node);
  value = selection_.add_value({
      .bank = ir::is_floating(node->type) ? lir::Bank::kFloat : lir::Bank::kGeneral,
      .is_reference = node->type == ir::Type::kReference,
      .is_constant = node->is_constant() || node->is(Opcode::kCurrentThread),
  });
  return value;
}

Selector& Selector::instruction(const Node& node, EmitFunction emit) {
  selection_.operations.push_back({&node, emit});
  selection_.instructions.push_back({static_cast<uint32_t>(selection_.operands.size())});
  return *this;
}

Selector& Selector::add_operand(lir::Value value, Role role, lir::Register reg) {
  selection_.operands.push_back({value, role, reg});
  selection_.instructions.back().operand_count++;
  return *this;
}

Selector& Selector::result(lir::Register required) {
  return add_operand(value_for(selection_.operations.back().node), Role::kResult, required);
}

Selector& Selector::in_register(const Node* input) {
  return add_operand(value_for(input), Role::kRegister);
}

// Of the constants, only floating-point ones have a home in memory.
Selector& Selector::register_or_memory(const Node* input) {
  if (is_folded(*input)) return address(*input);
  lir::Value value = value_for(input);
  bool has_no_memory = selection_[value].is_constant && !ir::is_floating(input->type);
  return add_operand(value, has_no_memory ? Role::kRegister : Role::kAnywhere);
}

Selector& Selector::anywhere(const Node* input) {
  return is_immediate(*input) ? *this : register_or_memory(input);
}

Selector& Selector::argument(const Node* input, lir::Register preferred) {
  lir::Value value = value_for(input);
  lir::ValueInfo& info = selection_[value];
  bool is_right_bank = (lir::set_of(preferred) & selection_.registers_for(value)) != 0;
  if (info.hint == lir::kAtHome && is_right_bank && !info.is_constant) info.hint = preferred;
  return add_operand(value, Role::kAnywhere);
}

Selector& Selector::intact(const Node* input) {
  return add_operand(value_for(input), Role::kLateRegister);
}

Selector& Selector::kept_alive(const Node* input) {
  return add_operand(value_for(input), Role::kState);
}

Selector& Selector::address(const Node& access, Role role) {
  AddressParts parts = address_parts(access);
  if (!parts.base->is(Opcode::kCurrentThread)) add_operand(value_for(parts.base), role);
  if (parts.index != nullptr) add_operand(value_for(parts.index), role);
  return *this;
}

Selector& Selector::temporary() { return add_operand(temporary_, Role::kTemporary); }

Selector& Selector::clobbers(lir::RegisterSet registers) {
  selection_.instructions.back().clobbers |= registers;
  return *this;
}

Selector& Selector::calls(lir::RegisterSet clobbered) {
  selection_.instructions.back().is_call = true;
  return clobbers(clobbered & ~kReserved);
}

Selector& Selector::traps() {
  add_state(*selection_.operations.back().node->state, Role::kState);
  return *this;
}

Selector& Selector::safepoint() {
  selection_.instructions.back().is_safepoint = true;
  add_state(*selection_.operations.back().node->state, Role::kLateState);
  return *this;
}

void Selector::add_state(ir::FrameState& state, Role role) {
  auto user = static_cast<uint32_t>(selection_.instructions.size());
  ir::for_each_value(state, [&](const Node* node) {
    if (std::exchange(last_state_user_[node->id], user) == user) return;
    if (!node->is_constant() && !node->is(Opcode::kVirtualObject)) {
      add_operand(value_for(node), role);
    }
  });
}

void Selector::reserve_outgoing_slots(uint32_t count) {
  selection_.outgoing_slots = std::max(selection_.outgoing_slots, count);
}

}  // namespace bromo
