// Writes the machine code of an allocated function: the prologue, the blocks in their layout with
// the allocator's moves, then the slow paths and the data. To the rules it gives each input's
// register by its node.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "compiler/codegen/block_layout.h"
#include "compiler/regalloc/parallel_move.h"
#include "x64/backend/selector.h"
#include "x64/backend/short_jumps.h"
#include "x64/object_emitter.h"

namespace bromo {

using Xbyak::Reg32e;

// In the order of their encodings, where each is next to its negation.
// clang-format off
enum class Flags : uint8_t {
  kBelow = 2, kAboveOrEqual, kEqual, kNotEqual, kBelowOrEqual, kAbove,
  kUnordered = 10, kOrdered, kLess, kGreaterOrEqual, kLessOrEqual, kGreater,
};
// clang-format on

constexpr Flags operator!(Flags flags) { return static_cast<Flags>(to_number(flags) ^ 1); }

// Either of the two, wherever Xbyak takes an Operand.
class RegisterOrMemory {
 public:
  RegisterOrMemory(const Xbyak::Reg& reg) : register_(reg) {}
  RegisterOrMemory(const Xbyak::Address& memory) : memory_(memory) {}

  operator const Xbyak::Operand&() const {
    return memory_ ? static_cast<const Xbyak::Operand&>(*memory_) : register_;
  }
  bool is(const Xbyak::Reg& reg) const { return !memory_ && register_.getIdx() == reg.getIdx(); }
  bool is_register() const { return !memory_; }

 private:
  Xbyak::Reg register_;
  std::optional<Xbyak::Address> memory_;
};

class CodeWriter : public MacroAssembler {
 public:
  struct SlowPath {
    Label entry;
    Label resume;  // If the instruction binds it, the slow path ends by going there.
    EmitFunction emit;
    uint32_t instruction;
  };

  // `short_jumps` is empty, or what another writer found for the same selection.
  CodeWriter(ir::Graph& graph, const Selection& selection, const CodeIdentity& identity,
             std::vector<bool> short_jumps = {});

  // A trial run. Each writer does either this or `write`.
  std::vector<bool> find_short_jumps();
  // False if the frame or the code is too large.
  bool write(CompiledCode& code);

  const CodeIdentity& identity() const { return identity_; }
  const Operation& operation() const { return selection_.operations[instruction_]; }

  // The operands of the instruction in hand. A general register is as wide as its node's type.
  Reg32e reg(const ir::Node* node) const;
  Reg64 full(const ir::Node* node) const { return reg(node).cvt64(); }
  Xmm xmm(const ir::Node* node) const;
  RegisterOrMemory operand(const ir::Node* node);
  ClassOperand class_operand(const ir::Node* node) const;
  Reg64 temporary(int index = 0) const;
  RegExp address(const ir::Node& access) const;
  bool is_folded(const ir::Node* node) const { return selection_.is_folded[node->id]; }
  bool is_unused(const ir::Node& result) const { return find(&result).is_last_use(); }
  Reg32e scratch_like(const Reg32e& model) const {
    return Reg32e(scratch.getIdx(), model.isREG(64) ? 64 : 32);
  }

  // Moves that happen all at once, at `finish_moves`.
  void add_move(lir::Location to, const ir::Node* from);
  void finish_moves();
  void move_to(Gpr to, const ir::Node* from);
  // These do nothing if the two are the same.
  void copy(const Reg32e& to, const Reg32e& from);
  void copy(const Xmm& to, const Xmm& from);
  Xbyak::Address pooled(uint64_t bits);

  // These are short if they can be.
  void jump(const Label& target);
  void jump_if(Flags flags, const Label& target);
  void set_if(Flags flags, const Xbyak::Reg8& destination);
  void move_if(Flags flags, const Reg32e& destination, const Reg32e& source);

  void leave_frame();
  // Around a call of C code, which needs an aligned stack.
  void align_stack();
  void restore_stack();

  // The successors of the block in hand.
  const Label& successor(uint32_t index) const { return labels_[destination_of(index)]; }
  bool falls_into(uint32_t index) const { return destination_of(index) == next_block_; }
  void go_to(uint32_t index);
  void emit_exit_moves();
  // A table of 32-bit distances from itself to these successors.
  const Label& jump_table(std::vector<uint32_t> successors);
  // A copy of the kernel after the code, so that the two are saved and installed as one.
  const Label& embed(const ir::Kernel& kernel);

  // Out-of-line code, which sees the operands of the instruction in hand.
  SlowPath& slow_path(EmitFunction emit);
  // Where to go when the guard, or the like, of the instruction in hand fails.
  const Label& trap();
  void trap_if(Flags flags);
  void emit_trap() { emit_trap(*operation().node); }
  // The next machine instruction faults just if the instruction's null check, if any, fails.
  void note_access();
  // The call that was just written.
  void note_site(SiteKind kind);

  ObjectEmitter objects{*this};
  const Xmm scratch_xmm{kScratchXmm};

 private:
  struct Site {
    uint32_t offset;
    uint32_t instruction;
    SiteKind kind;
    const ir::Node* state_holder;
  };
  // Traps are the commonest slow paths by far, and do without labels, which cost allocations.
  struct Trap {
    uint32_t offset;  // The end of the jump to it, or the start of the access that faults.
    uint32_t instruction;
    uint8_t displacement_size;  // 0 for an access.
  };
  struct RawAccess {
    uint32_t start, end;
    uint32_t instruction;
  };
  struct PooledConstant {
    uint64_t bits;
    Label label;
  };
  struct JumpTable {
    std::vector<lir::BlockIndex> targets;
    Label label;
  };

  uint32_t offset() const { return static_cast<uint32_t>(getSize()); }
  uint32_t offset_of(const Label& label) const { return label.getAddress() - getCode(); }

  // In code_writer.cc.
  std::vector<bool> find_empty_blocks() const;
  uint32_t frame_size() const;
  void emit_code();
  void emit_prologue();
  void enter_frame();
  void emit_blocks();
  void align_loop_top(size_t position, const std::vector<uint32_t>& positions);
  void emit_block();
  void emit_data();
  void emit_kernels();
  void describe_sites();

  // In operands.cc.
  const lir::Operand& find(const ir::Node* node) const;

  // In jumps.cc.
  lir::BlockIndex destination_of(uint32_t successor) const;
  bool take_is_short();
  void emit_conditional_jump(Flags flags, const Label& target, LabelType type);
  void emit_open_jump(Flags flags);
  void jump_to_stub_if(Flags flags, Address stub);

  // In slow_paths.cc.
  void emit_trap(const ir::Node& guard);
  void call_trap_stub(SiteKind kind, const ir::Node& guard);
  void emit_stress_trap();
  void emit_slow_paths();
  void emit_traps();
  void emit_skipped_accesses();

  // In moves.cc.
  Xbyak::Address memory_of(lir::Location location) const;
  void emit_move(lir::Location to, lir::Location from);
  void emit_load(lir::Register to, lir::Location from);
  void emit_store(const Xbyak::Address& to, lir::Location from);
  void load_constant(const Reg64& to, const ir::Node& constant);

  ir::Graph& graph_;
  const Selection& selection_;
  const CodeIdentity& identity_;
  const bool has_frame_;
  BlockLayout layout_;
  std::vector<Label> labels_;  // By block.
  lir::BlockIndex block_ = 0;
  lir::BlockIndex next_block_ = lir::kNoBlock;
  uint32_t instruction_ = 0;

  bool is_trial_ = false;  // It takes the most padding that it could need.
  std::vector<bool> short_jumps_;
  size_t jump_count_ = 0;
  JumpDistances distances_;

  std::vector<lir::LocatedMove> moves_;
  std::deque<SlowPath> slow_paths_;
  std::deque<PooledConstant> constants_;
  std::deque<JumpTable> jump_tables_;
  std::map<const ir::Kernel*, Label> kernels_;
  std::vector<Trap> traps_;
  std::vector<RawAccess> raw_accesses_;
  std::vector<Site> sites_;
  FrameTables tables_;
};

}  // namespace bromo
