// The part of CodeWriter that keeps rare code out of line. An instruction asks for a slow path or a
// trap as it is written, and their code follows that of all the blocks.
#include "runtime/compiled/deoptimization_stress.h"
#include "x64/backend/code_writer.h"
#include "x64/backend/slow_path_stubs.h"

namespace bromo {

using ir::Node;
using ir::Opcode;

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

// Code runs on for a while after an access has faulted on a mapped file. It may use an int as an
// index without a check, trusting the range of its type, so a skipped access gives 0.
void CodeWriter::emit_skipped_accesses() {
  constexpr uint8_t kNearJump = 0xe9;
  for (auto [start, end, instruction] : raw_accesses_) {
    instruction_ = instruction;
    const Node* node = operation().node;
    bool gives_int = node->type == ir::Type::kInt;
    tables_.raw_accesses.push_back({start, end, gives_int ? offset() : end});
    if (!gives_int) continue;
    xor_(reg(node), reg(node));
    db(kNearJump);
    dd(end - (offset() + sizeof(uint32_t)));
  }
}

}  // namespace bromo
