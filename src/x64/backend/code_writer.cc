#include "x64/backend/code_writer.h"

#include <algorithm>

#include "compiler/codegen/frame_table_builder.h"
#include "compiler/ir/faults.h"
#include "compiler/ir/uses.h"
#include "compiler/kernels/kernel.h"
#include "runtime/compiled/deoptimization_stress.h"
#include "runtime/method_entry.h"
#include "x64/backend/folding.h"
#include "x64/backend/slow_path_stubs.h"

namespace bromo {
namespace {

using ir::Node;
using ir::Opcode;
using lir::BlockIndex;

// More than the code can take. What is not written costs nothing.
size_t capacity_for(const Selection& selection) {
  constexpr size_t kPerInstruction = 256;
  constexpr size_t kPerMove = 32;
  size_t moves = selection.gap_moves.size() + selection.operands.size();
  for (const lir::Block& block : selection.blocks) moves += block.exit_moves.size();
  for (const Operation& operation : selection.operations) {
    if (operation.node->is(Opcode::kSwitch)) moves += operation.node->table->cases.size();
  }
  return selection.instructions.size() * kPerInstruction + moves * kPerMove;
}

size_t capacity_for_kernels(const ir::Graph& graph) {
  size_t size = 0;
  ir::for_each_node(graph, [&](const ir::Node* node) {
    if (node->is(ir::Opcode::kCallKernel))
      size += node->kernel->bytes.size() + ir::Kernel::kAlignment;
  });
  return size;
}

bool has_safepoint(const Selection& selection) { return !selection.safepoints.empty(); }

// Otherwise only a trap does, and builds it then.
bool needs_frame(const Selection& selection) {
  auto reads_frame = [](const Operation& operation) {
    return operation.node->is(Opcode::kParameter) && operation.node->bits >= kRegisterSlots;
  };
  return has_safepoint(selection) || selection.slot_count > 0 ||
         std::ranges::any_of(selection.operations, reads_frame);
}

int bits_of(ir::Type type) { return type == ir::Type::kInt || type == ir::Type::kFloat ? 32 : 64; }

}  // namespace

CodeWriter::CodeWriter(ir::Graph& graph, const Selection& selection, const CodeIdentity& identity,
                       std::vector<bool> short_jumps)
    : MacroAssembler(capacity_for(selection) + capacity_for_kernels(graph)),
      graph_(graph),
      selection_(selection),
      identity_(identity),
      has_frame_(identity.osr_bci || needs_frame(selection)),
      layout_(lay_out_blocks(selection, find_empty_blocks())),
      labels_(selection.blocks.size()),
      short_jumps_(std::move(short_jumps)) {}

std::vector<bool> CodeWriter::find_empty_blocks() const {
  auto is_idle = [&](const lir::Move& move) {
    return lir::Location::of(selection_, move.to) == lir::Location::of(selection_, move.from);
  };
  std::vector<bool> is_empty(selection_.blocks.size());
  for (BlockIndex index = 0; index < is_empty.size(); index++) {
    const lir::Block& block = selection_.blocks[index];
    is_empty[index] = selection_.operations[block.begin].node->is(Opcode::kJump) &&
                      std::ranges::all_of(block.exit_moves, is_idle) &&
                      !std::ranges::binary_search(selection_.gap_moves, block.begin, {},
                                                  &lir::GapMove::instruction);
  }
  return is_empty;
}

uint32_t CodeWriter::frame_size() const {
  uint32_t words = selection_.frame_slot(selection_.slot_count) - 1 + selection_.outgoing_slots;
  return words * frame_layout::kSlotSize;
}

void CodeWriter::emit_code() {
  emit_prologue();
  emit_blocks();
  emit_slow_paths();
  emit_traps();
}

std::vector<bool> CodeWriter::find_short_jumps() {
  is_trial_ = true;
  emit_code();
  return is_ok() ? distances_.find_short_jumps(bytes()) : std::vector<bool>();
}

bool CodeWriter::write(CompiledCode& code) {
  tables_.frame_size = frame_size();
  if (tables_.frame_size > frame_layout::kMaxCompiledFrameSize) return false;
  emit_code();
  emit_data();
  emit_kernels();
  BROMO_ASSERT(is_ok());
  if (!is_ok()) return false;
  describe_sites();
  code.tables = std::move(tables_);
  code.bytes.assign(bytes().begin(), bytes().end());
  code.relocations = relocations();
  return true;
}

// The checks come before the frame, while the arguments are all that there is to keep. Code that
// calls nothing can neither overflow the stack's reserve nor delay a safepoint for long.
void CodeWriter::emit_prologue() {
  if (identity_.osr_bci) return lea(rsp, ptr[rbp - frame_size()]);
  if (!identity_.is_final) {
    sub(dword[reg64(kMethodRegister) + offsetof(Method, budget)], kCallCost);
    jump_to_stub_if(Flags::kLess, slow_path_stubs().enter);
  }
  if (has_safepoint(selection_)) {
    cmp(rsp, qword[BROMO_THREAD(poll_limit)]);
    jump_to_stub_if(Flags::kBelowOrEqual, slow_path_stubs().enter);
  }
  if (has_frame_) enter_frame();
}

void CodeWriter::enter_frame() {
  build_frame();
  sub(rsp, frame_size());
}

void CodeWriter::leave_frame() {
  if (has_frame_) leave();
}

void CodeWriter::emit_blocks() {
  const std::vector<BlockIndex>& order = layout_.order;
  std::vector<uint32_t> positions(selection_.blocks.size());
  for (uint32_t position = 0; position < order.size(); position++) {
    positions[order[position]] = position;
  }
  for (size_t position = 0; position < order.size(); position++) {
    block_ = order[position];
    next_block_ = position + 1 < order.size() ? order[position + 1] : lir::kNoBlock;
    if (identity_.is_final) align_loop_top(position, positions);
    emit_block();
  }
  next_block_ = lir::kNoBlock;
}

// The top of a loop is the first of its blocks in the layout, which need not be its header.
void CodeWriter::align_loop_top(size_t position, const std::vector<uint32_t>& positions) {
  constexpr size_t kAlignment = 32;
  constexpr float kHotFrequency = 4;
  const ir::Block& block = *graph_.blocks[block_];
  if (block.loop == nullptr || block.loop->has_inner_loop) return;
  if (block.frequency < graph_.entry()->frequency * kHotFrequency) return;
  if (selection_.blocks[layout_.order[position - 1]].loop == block.loop->header->id) return;
  if (position > positions[block.loop->header->id]) return;
  nop(is_trial_ ? kAlignment - 1 : align_up(getSize(), kAlignment) - getSize());
}

void CodeWriter::emit_block() {
  const lir::Block& block = selection_.blocks[block_];
  const std::vector<lir::GapMove>& gaps = selection_.gap_moves;
  auto gap = std::ranges::lower_bound(gaps, block.begin, {}, &lir::GapMove::instruction);
  L(labels_[block_]);
  for (instruction_ = block.begin; instruction_ < block.end; instruction_++) {
    for (; gap != gaps.end() && gap->instruction == instruction_; ++gap) {
      emit_move(lir::Location::of(selection_, gap->move.to),
                lir::Location::of(selection_, gap->move.from));
    }
    if (deoptimization_stress_counter() != nullptr) emit_stress_trap();
    uint32_t start = offset();
    operation().emit(*this, *operation().node);
    if (may_reach_mapped_file(*operation().node)) tables_.raw_accesses.push_back({start, offset()});
  }
}

void CodeWriter::emit_stress_trap() {
  const Node& guard = operation().first_guard();
  if (!guard.is(Opcode::kGuard) || guard.trap.needs_failure) return;
  dec(dword[RegExp(kPlaceholder)]);
  relocate(Relocation::Kind::kCounter, deoptimization_stress_counter());
  js(slow_path([](CodeWriter& out, const Node& /*node*/) {
       out.call_trap_stub(SiteKind::kStressTrap, out.operation().first_guard());
     }).entry);
}

// A slow path may add others, so this counts instead of iterating.
void CodeWriter::emit_slow_paths() {
  for (size_t i = 0; i < slow_paths_.size(); i++) {  // NOLINT(modernize-loop-convert)
    SlowPath& path = slow_paths_[i];
    instruction_ = path.instruction;
    L(path.entry);
    path.emit(*this, *operation().node);
    if (path.resume.getId() != 0) jmp(path.resume);
  }
}

void CodeWriter::emit_traps() {
  for (const Trap& trap : traps_) {
    instruction_ = trap.instruction;
    if (trap.displacement_size == 0) {
      tables_.null_checks.push_back({trap.offset, offset()});
      emit_trap(*operation().null_check);
    } else {
      rewrite(trap.offset - trap.displacement_size, offset() - trap.offset, trap.displacement_size);
      emit_trap();
    }
  }
}

const Label& CodeWriter::embed(const ir::Kernel& kernel) { return kernels_[&kernel]; }

void CodeWriter::emit_kernels() {
  for (auto& [kernel, label] : kernels_) {
    while (getSize() % ir::Kernel::kAlignment != 0) int3();
    L(label);
    db(kernel->bytes.data(), kernel->bytes.size());
  }
}

void CodeWriter::emit_data() {
  if (constants_.empty() && jump_tables_.empty()) return;
  while (getSize() % sizeof(uint64_t) != 0) int3();
  for (PooledConstant& constant : constants_) {
    L(constant.label);
    dq(constant.bits);
  }
  if (!constants_.empty()) dq(0);  // The last may be read as half of a vector.
  for (JumpTable& table : jump_tables_) {
    L(table.label);
    uint32_t start = offset();
    for (BlockIndex target : table.targets) dd(offset_of(labels_[target]) - start);
  }
}

void CodeWriter::describe_sites() {
  FrameTableBuilder builder(graph_, selection_, tables_);
  tables_.sites.reserve(sites_.size());
  for (const Site& site : sites_) {
    const Node& node = *site.state_holder;
    SiteHeader header{.kind = site.kind};
    if (header.is_trap()) header.reason = node.trap.reason;
    if (site.kind == SiteKind::kCall && node.block->last() == &node) {
      header.landing_pad = offset_of(labels_[layout_.destinations[node.block->successors[1]->id]]);
    }
    builder.add_site(site.offset, site.instruction, *node.state, header);
  }
}

const lir::Operand& CodeWriter::find(const Node* node) const {
  lir::Value value = selection_.value_of(*node);
  for (const lir::Operand& operand : selection_.operands_of(instruction_)) {
    if (operand.value == value) return operand;
  }
  BROMO_UNREACHABLE();
}

Reg32e CodeWriter::reg(const Node* node) const {
  BROMO_ASSERT(find(node).reg < kGprCount);
  return Reg32e(find(node).reg, bits_of(node->type));
}

Xmm CodeWriter::xmm(const Node* node) const {
  BROMO_ASSERT(find(node).reg != lir::kAtHome);
  return Xmm(find(node).reg - kGprCount);
}

RegisterOrMemory CodeWriter::operand(const Node* node) {
  if (is_folded(node)) {
    BasicType type = node->is(Opcode::kLoad) ? node->access.type : BasicType::kInt;
    return Xbyak::AddressFrame(size_in_bytes(type) * 8)[address(*node)];
  }
  const Xbyak::AddressFrame& sized = bits_of(node->type) == 32 ? dword : qword;
  lir::Location location = lir::Location::of(selection_, find(node).place());
  switch (location.kind) {
    case lir::Location::Kind::kRegister:
      if (ir::is_floating(node->type)) return Xmm(static_cast<int>(location.index) - kGprCount);
      return Reg32e(static_cast<int>(location.index), bits_of(node->type));
    case lir::Location::Kind::kConstant:
      return pooled(node->bits);
    default:
      return sized[memory_of(location).getRegExp()];
  }
}

ClassOperand CodeWriter::class_operand(const Node* node) const {
  if (node->is(Opcode::kClassConstant)) return *node->cls;
  return full(node);
}

Reg64 CodeWriter::temporary(int index) const {
  for (const lir::Operand& operand : selection_.operands_of(instruction_)) {
    if (operand.role == lir::Role::kTemporary && index-- == 0) return Reg64(operand.reg);
  }
  BROMO_UNREACHABLE();
}

RegExp CodeWriter::address(const Node& access) const {
  AddressParts parts = address_parts(access);
  Reg64 base = parts.base->is(Opcode::kCurrentThread) ? reg64(kThreadRegister) : full(parts.base);
  RegExp result = base + parts.displacement;
  return parts.index == nullptr ? result : result + full(parts.index) * (1 << parts.scale);
}

Xbyak::Address CodeWriter::pooled(uint64_t bits) {
  auto found = std::ranges::find(constants_, bits, &PooledConstant::bits);
  return ptr[rip + (found != constants_.end() ? *found : constants_.emplace_back(bits)).label];
}

bool CodeWriter::take_is_short() { return !short_jumps_.empty() && short_jumps_[jump_count_++]; }

void CodeWriter::jump(const Label& target) {
  uint32_t start = offset();
  jmp(target, take_is_short() ? T_SHORT : T_AUTO);
  distances_.note_jump(start, offset());
}

void CodeWriter::jump_if(Flags flags, const Label& target) {
  uint32_t start = offset();
  emit_conditional_jump(flags, target, take_is_short() ? T_SHORT : T_AUTO);
  distances_.note_jump(start, offset());
}

void CodeWriter::emit_conditional_jump(Flags flags, const Label& target, LabelType type) {
  // clang-format off
  switch (flags) {
    case Flags::kBelow: return jb(target, type);
    case Flags::kAboveOrEqual: return jae(target, type);
    case Flags::kEqual: return je(target, type);
    case Flags::kNotEqual: return jne(target, type);
    case Flags::kBelowOrEqual: return jbe(target, type);
    case Flags::kAbove: return ja(target, type);
    case Flags::kUnordered: return jp(target, type);
    case Flags::kOrdered: return jnp(target, type);
    case Flags::kLess: return jl(target, type);
    case Flags::kGreaterOrEqual: return jge(target, type);
    case Flags::kLessOrEqual: return jle(target, type);
    case Flags::kGreater: return jg(target, type);
  }
  // clang-format on
}

// Its 32-bit displacement is filled in later.
void CodeWriter::emit_open_jump(Flags flags) {
  db(0x0f);
  db(0x80 | to_number(flags));
  dd(0);
}

void CodeWriter::jump_to_stub_if(Flags flags, Address stub) {
  emit_open_jump(flags);
  relocate(Relocation::Kind::kStub, pointer_at<void>(stub));
}

// Xbyak has a function for each condition. These two write the first and then change its opcode,
// which is the last byte but one.
void CodeWriter::set_if(Flags flags, const Xbyak::Reg8& destination) {
  seto(destination);
  rewrite(getSize() - 2, getCurr()[-2] | to_number(flags), 1);
}

void CodeWriter::move_if(Flags flags, const Reg32e& destination, const Reg32e& source) {
  cmovo(destination, source);
  rewrite(getSize() - 2, getCurr()[-2] | to_number(flags), 1);
}

BlockIndex CodeWriter::destination_of(uint32_t successor) const {
  return layout_.destinations[selection_.blocks[block_].successors[successor]];
}

void CodeWriter::go_to(uint32_t index) {
  if (!falls_into(index)) jump(successor(index));
}

const Label& CodeWriter::jump_table(std::vector<uint32_t> successors) {
  for (uint32_t& entry : successors) entry = destination_of(entry);
  return jump_tables_.emplace_back(std::move(successors)).label;
}

CodeWriter::SlowPath& CodeWriter::slow_path(EmitFunction emit) {
  SlowPath& path = slow_paths_.emplace_back();
  path.emit = emit;
  path.instruction = instruction_;
  return path;
}

const Label& CodeWriter::trap() {
  return slow_path([](CodeWriter& out, const Node& /*node*/) { out.emit_trap(); }).entry;
}

void CodeWriter::emit_trap(const Node& guard) {
  call_trap_stub(guard.trap.is_permanent ? SiteKind::kPermanentTrap : SiteKind::kTrap, guard);
}

void CodeWriter::call_trap_stub(SiteKind kind, const Node& guard) {
  if (!has_frame_) enter_frame();
  call_stub(slow_path_stubs().trap);
  sites_.push_back({offset(), instruction_, kind, &guard});
}

void CodeWriter::trap_if(Flags flags) {
  uint32_t start = offset();
  bool is_short = take_is_short();
  is_short ? dw(0x70 | to_number(flags)) : emit_open_jump(flags);
  distances_.note_jump(start, offset());
  traps_.push_back({offset(), instruction_, static_cast<uint8_t>(is_short ? 1 : 4)});
}

void CodeWriter::note_access() {
  if (operation().null_check != nullptr) traps_.push_back({offset(), instruction_, 0});
}

void CodeWriter::note_site(SiteKind kind) {
  sites_.push_back({offset(), instruction_, kind, operation().node});
}

}  // namespace bromo
