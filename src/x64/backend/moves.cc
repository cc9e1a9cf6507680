// The part of CodeWriter that moves values between registers, slots and constants. A slot always
// takes all 64 bits.
#include <algorithm>

#include "x64/backend/code_writer.h"

namespace bromo {
namespace {

using ir::Node;
using ir::Opcode;
using lir::Location;
using Kind = Location::Kind;

bool is_general(uint32_t reg) { return reg < kGprCount; }
Reg64 as_general(uint32_t reg) { return Reg64(static_cast<int>(reg)); }
Xmm as_xmm(uint32_t reg) { return Xmm(static_cast<int>(reg) - kGprCount); }

uint64_t bits_of_constant(const Node& constant) {
  return ir::is_wide(constant.type) ? constant.bits : static_cast<uint32_t>(constant.bits);
}

}  // namespace

void CodeWriter::copy(const Reg32e& to, const Reg32e& from) {
  if (to.getIdx() != from.getIdx()) mov(to, from);
}

void CodeWriter::copy(const Xmm& to, const Xmm& from) {
  if (to.getIdx() != from.getIdx()) movaps(to, from);
}

void CodeWriter::add_move(Location to, const Node* from) {
  moves_.push_back({to, Location::of(selection_, find(from).place())});
}

void CodeWriter::move_to(Gpr to, const Node* from) {
  emit_move(Location::in_register(register_of(to)), Location::of(selection_, find(from).place()));
}

void CodeWriter::emit_exit_moves() {
  for (const lir::Move& move : selection_.blocks[block_].exit_moves) {
    moves_.push_back({Location::of(selection_, move.to), Location::of(selection_, move.from)});
  }
  finish_moves();
}

// A move from slot to slot needs the general scratch register, and then cycles use the other.
void CodeWriter::finish_moves() {
  bool needs_other = std::ranges::any_of(moves_, [](const lir::LocatedMove& move) {
    return move.from.kind == Kind::kSlot && move.to.kind == Kind::kSlot && move.from != move.to;
  });
  lir::Register spare = needs_other ? xmm_register(kScratchXmm) : register_of(kScratchRegister);
  lir::sequence_moves(moves_, Location::in_register(spare),
                      [&](Location to, Location from) { emit_move(to, from); });
}

Xbyak::Address CodeWriter::memory_of(Location location) const {
  constexpr size_t kSize = frame_layout::kSlotSize;
  if (location.kind == Kind::kArgument) return qword[rsp + location.index * kSize];
  return qword[rbp - selection_.frame_slot(location.index) * kSize];
}

void CodeWriter::emit_move(Location to, Location from) {
  if (to == from) return;
  if (to.kind == Kind::kRegister) return emit_load(to.index, from);
  emit_store(memory_of(to), from);
}

void CodeWriter::emit_load(lir::Register to, Location from) {
  if (from.kind == Kind::kSlot) {
    return is_general(to) ? mov(as_general(to), memory_of(from))
                          : movsd(as_xmm(to), memory_of(from));
  }
  if (from.kind == Kind::kConstant) {
    const Node& constant = selection_.node_of(lir::Value{from.index});
    if (is_general(to)) return load_constant(as_general(to), constant);
    if (constant.bits == 0) return xorps(as_xmm(to), as_xmm(to));
    return movsd(as_xmm(to), pooled(constant.bits));
  }
  if (is_general(to)) {
    return is_general(from.index) ? mov(as_general(to), as_general(from.index))
                                  : movq(as_general(to), as_xmm(from.index));
  }
  is_general(from.index) ? movq(as_xmm(to), as_general(from.index))
                         : movaps(as_xmm(to), as_xmm(from.index));
}

void CodeWriter::emit_store(const Xbyak::Address& to, Location from) {
  if (from.kind == Kind::kRegister) {
    return is_general(from.index) ? mov(to, as_general(from.index)) : movsd(to, as_xmm(from.index));
  }
  if (from.kind == Kind::kConstant) {
    const Node& constant = selection_.node_of(lir::Value{from.index});
    if (constant.is(Opcode::kConstant) && bits_of_constant(constant) <= INT32_MAX) {
      return mov(to, bits_of_constant(constant));
    }
  }
  emit_load(register_of(kScratchRegister), from);
  mov(to, scratch);
}

// No flags are live between instructions, so zero may be made with `xor`.
void CodeWriter::load_constant(const Reg64& to, const Node& constant) {
  switch (constant.opcode) {
    case Opcode::kObjectConstant:
      mov(to, qword[RegExp(kPlaceholder)]);
      return relocate(Relocation::Kind::kRootSlot, static_cast<const void*>(constant.root));
    case Opcode::kClassConstant:
      return load_address(to.cvt32(), Relocation::Kind::kClass, constant.cls);
    case Opcode::kCurrentThread:
      return mov(to, reg64(kThreadRegister));
    default:
      if (constant.bits == 0) return xor_(to.cvt32(), to.cvt32());
      return mov(to, bits_of_constant(constant));
  }
}

}  // namespace bromo
