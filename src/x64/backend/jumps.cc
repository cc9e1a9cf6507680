// The part of CodeWriter that writes jumps, and the other instructions that depend on the flags.
// short_jumps.h says how a jump comes to be short.
#include "x64/backend/code_writer.h"

namespace bromo {

using lir::BlockIndex;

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

}  // namespace bromo
