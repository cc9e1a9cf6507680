// Loads, stores and atomic operations, with the collector's barriers.
#include "x64/backend/code_writer.h"
#include "x64/backend/cpu.h"
#include "x64/backend/rules/rules.h"

namespace bromo::rules {
namespace {

using namespace Xbyak::util;
using ir::Access;
using ir::Node;
using ir::Opcode;

bool is_compressed(const Access& access) {
  return access.type == BasicType::kReference && !access.has(Access::kUncompressed);
}

bool needs_barrier(const Access& access) {
  return is_compressed(access) && !access.has(Access::kNoBarrier);
}

int bits_in_memory(const Access& access) {
  bool is_full_reference = access.type == BasicType::kReference && !is_compressed(access);
  return is_full_reference ? 64 : size_in_bytes(access.type) * 8;
}

Xbyak::Address memory_of(CodeWriter& out, const Node& node) {
  return Xbyak::AddressFrame(bits_in_memory(node.access))[out.address(node)];
}

void emit_load_class(CodeWriter& out, const Node& node) {
  out.note_access();
  out.objects.load_class(out.full(&node), out.full(node.input(0)));
}

void emit_array_length(CodeWriter& out, const Node& node) {
  out.note_access();
  out.mov(out.reg(&node), dword[out.address(node)]);
}

void emit_load(CodeWriter& out, const Node& node) {
  out.note_access();
  if (is_compressed(node.access)) {
    out.objects.load_reference(out.full(&node), out.address(node));
    if (node.access.has(Access::kReferent)) out.objects.keep_alive(out.full(&node));
    return;
  }
  Xbyak::Address memory = memory_of(out, node);
  switch (node.access.type) {
    case BasicType::kBoolean:
    case BasicType::kChar:
      return out.movzx(out.reg(&node), memory);
    case BasicType::kByte:
    case BasicType::kShort:
      return out.movsx(out.reg(&node), memory);
    case BasicType::kFloat:
      return out.movss(out.xmm(&node), memory);
    case BasicType::kDouble:
      return out.movsd(out.xmm(&node), memory);
    default:
      return out.mov(out.reg(&node), memory);
  }
}

// Unlike other instructions, a store can take the bits of a float as an immediate.
bool is_storable_immediate(const Node& value) {
  return value.is(Opcode::kConstant) &&
         (!ir::is_wide(value.type) || value.bits == static_cast<int32_t>(value.bits));
}

// The low bits of `value`, sign-extended, which is how Xbyak takes a narrow immediate.
int64_t truncated(int64_t value, int bits) {
  return static_cast<int64_t>(static_cast<uint64_t>(value) << (64 - bits)) >> (64 - bits);
}

// An address is aligned, so rotating it is shifting it, and needs no copy first.
void compress_into_scratch(CodeWriter& out, const Reg64& value) {
  if (!cpu::has_level3()) return out.objects.compress(out.scratch, value);
  out.rorx(out.scratch, value, kReferenceShift);
}

void emit_store(CodeWriter& out, const Node& node) {
  const Node* value = node.input(0);
  const Access& access = node.access;
  Xbyak::Address memory = memory_of(out, node);
  if (needs_barrier(access)) out.objects.before_store(out.address(node));
  if (is_storable_immediate(*value)) {
    out.note_access();
    return out.mov(memory, truncated(value->bits, bits_in_memory(access)));
  }
  if (is_compressed(access)) compress_into_scratch(out, out.full(value));
  out.note_access();
  if (is_compressed(access)) {
    out.mov(memory, out.scratch32);
  } else if (!ir::is_floating(value->type)) {
    out.mov(memory, out.reg(value).changeBit(bits_in_memory(access)));
  } else {
    ir::is_wide(value->type) ? out.movsd(memory, out.xmm(value))
                             : out.movss(memory, out.xmm(value));
  }
  if (needs_barrier(access)) out.objects.after_store(out.address(node));
}

// Leaves the value in the scratch register, in the form that it has in memory.
Xbyak::Reg stage_for_atomic(CodeWriter& out, const Node& node, const Node* value) {
  if (is_compressed(node.access)) {
    if (needs_barrier(node.access)) out.objects.before_store(out.address(node));
    out.objects.compress(out.scratch, out.full(value));
  } else {
    out.mov(out.scratch, out.full(value));
  }
  return out.scratch.changeBit(bits_in_memory(node.access));
}

void finish_atomic(CodeWriter& out, const Node& node) {
  if (node.type == ir::Type::kReference && is_compressed(node.access)) {
    out.shl(out.full(&node), kReferenceShift);
  }
  if (needs_barrier(node.access)) out.objects.after_store(out.address(node));
}

void emit_compare_and_swap(CodeWriter& out, const Node& node) {
  out.move_to(Gpr::kRax, node.input(0));
  if (is_compressed(node.access)) out.objects.compress(rax, rax);
  Xbyak::Reg value = stage_for_atomic(out, node, node.input(1));
  out.lock();
  out.cmpxchg(memory_of(out, node), value);
  if (node.is(Opcode::kCompareAndSet)) {
    out.sete(al);
    out.movzx(eax, al);
  }
  finish_atomic(out, node);
}

void emit_exchange_or_add(CodeWriter& out, const Node& node) {
  Xbyak::Reg value = stage_for_atomic(out, node, node.input(0));
  if (node.is(Opcode::kExchange)) {
    out.xchg(memory_of(out, node), value);
  } else {
    out.lock();
    out.xadd(memory_of(out, node), value);
  }
  out.mov(out.full(&node), out.scratch);
  finish_atomic(out, node);
}

void emit_fence(CodeWriter& out, const Node& /*node*/) { out.full_fence(); }

}  // namespace

void select_access(Selector& select, const Node& node) {
  switch (node.opcode) {
    case Opcode::kLoadClass:
      select.instruction(node, emit_load_class).result().in_register(node.input(0));
      return;
    case Opcode::kArrayLength:
      select.instruction(node, emit_array_length).result().address(node);
      return;
    case Opcode::kLoad:
      select.instruction(node, emit_load).result().address(node);
      return;
    case Opcode::kStore:
      select.instruction(node, emit_store).address(node);
      if (!is_storable_immediate(*node.input(0))) select.in_register(node.input(0));
      return;
    case Opcode::kCompareAndSet:
    case Opcode::kCompareAndExchange:
      select.instruction(node, emit_compare_and_swap).result(register_of(Gpr::kRax));
      select.in_register(node.input(1)).address(node).argument(node.input(0));
      select.clobbers(set_of(Gpr::kRax));
      return;
    case Opcode::kExchange:
    case Opcode::kFetchAdd:
      select.instruction(node, emit_exchange_or_add).result().in_register(node.input(0));
      select.address(node, lir::Role::kLateRegister);
      return;
    default:
      select.instruction(node, emit_fence);
  }
}

}  // namespace bromo::rules
