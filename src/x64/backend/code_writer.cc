// The part of CodeWriter that puts the pieces in order, and describes them in the frame tables.
#include "x64/backend/code_writer.h"

#include <algorithm>

#include "compiler/codegen/frame_table_builder.h"
#include "compiler/ir/faults.h"
#include "compiler/ir/uses.h"
#include "compiler/kernels/kernel.h"
#include "runtime/compiled/deoptimization_stress.h"
#include "runtime/method_entry.h"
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
  ir::for_each_node(graph, [&](const Node* node) {
    if (node->is(Opcode::kCallKernel)) size += node->kernel->bytes.size() + ir::Kernel::kAlignment;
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
  emit_skipped_accesses();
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

void CodeWriter::align_stack() {
  if (!has_frame_) build_frame();
  and_(rsp, -16);
}

// With a frame of its own the code need not save rbp, whose reload would delay each use of a slot.
void CodeWriter::restore_stack() { has_frame_ ? lea(rsp, ptr[rbp - frame_size()]) : leave(); }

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
    if (may_reach_mapped_file(*operation().node))
      raw_accesses_.push_back({start, offset(), instruction_});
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

void CodeWriter::note_site(SiteKind kind) {
  sites_.push_back({offset(), instruction_, kind, operation().node});
}

}  // namespace bromo
