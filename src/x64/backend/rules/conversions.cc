// Conversions between all the types of numbers, by value or bit for bit.
#include "x64/backend/code_writer.h"
#include "x64/backend/rules/rules.h"

namespace bromo::rules {
namespace {

using ir::Node;
using ir::Opcode;
using ir::Type;

void emit_from_integer(CodeWriter& out, const Node& node) {
  Reg32e value = out.reg(node.input(0));
  if (node.type == Type::kLong) return out.movsxd(out.full(&node), value);
  if (node.type == Type::kInt) return out.mov(out.reg(&node), value.cvt32());
  Xmm result = out.xmm(&node);
  out.xorps(result, result);
  is_double(node) ? out.cvtsi2sd(result, value) : out.cvtsi2ss(result, value);
}

// What is out of range gives the minimum, from which alone subtracting 1 overflows.
void emit_truncation(CodeWriter& out, const Node& node) {
  CodeWriter::SlowPath& saturate = out.slow_path([](CodeWriter& out, const Node& node) {
    out.truncate_to_integer(out.reg(&node), out.xmm(node.input(0)), is_double(*node.input(0)));
  });
  Xmm value = out.xmm(node.input(0));
  is_double(*node.input(0)) ? out.cvttsd2si(out.reg(&node), value)
                            : out.cvttss2si(out.reg(&node), value);
  out.cmp(out.reg(&node), 1);
  out.jo(saturate.entry);
  out.L(saturate.resume);
}

void emit_from_floating(CodeWriter& out, const Node& node) {
  if (ir::is_integral(node.type)) return emit_truncation(out, node);
  Xmm value = in_place(out, node);
  is_double(node) ? out.cvtss2sd(value, value) : out.cvtsd2ss(value, value);
}

void emit_bit_cast(CodeWriter& out, const Node& node) {
  const Node* input = node.input(0);
  switch (node.type) {
    case Type::kInt:
      return out.movd(out.reg(&node).cvt32(), out.xmm(input));
    case Type::kLong:
      return out.movq(out.full(&node), out.xmm(input));
    case Type::kFloat:
      return out.movd(out.xmm(&node), out.reg(input).cvt32());
    default:
      return out.movq(out.xmm(&node), out.full(input));
  }
}

// An int or long in memory gets there sooner than by way of a general register.
void emit_conversion_from_memory(CodeWriter& out, const Node& node) {
  if (node.type == Type::kLong) return out.movsxd(out.full(&node), out.operand(node.input(0)));
  Xmm result = out.xmm(&node);
  if (node.is(Opcode::kBitCast)) {
    RegExp address = out.address(*node.input(0));
    return is_double(node) ? out.movsd(result, out.qword[address])
                           : out.movss(result, out.dword[address]);
  }
  RegisterOrMemory memory = out.operand(node.input(0));
  out.xorps(result, result);
  is_double(node) ? out.cvtsi2sd(result, memory) : out.cvtsi2ss(result, memory);
}

void emit_conversion(CodeWriter& out, const Node& node) {
  const Node* input = node.input(0);
  switch (node.opcode) {
    case Opcode::kZeroExtend:
      return out.copy(out.reg(&node).cvt32(), out.reg(input));
    case Opcode::kToByte:
      return out.movsx(out.reg(&node), out.reg(input).cvt8());
    case Opcode::kToShort:
      return out.movsx(out.reg(&node), out.reg(input).cvt16());
    case Opcode::kBitCast:
      return emit_bit_cast(out, node);
    default:
      return ir::is_floating(input->type) ? emit_from_floating(out, node)
                                          : emit_from_integer(out, node);
  }
}

}  // namespace

void select_conversion(Selector& select, const Node& node) {
  if (select.is_folded(*node.input(0))) {
    select.instruction(node, emit_conversion_from_memory).result().address(*node.input(0));
    return;
  }
  select.instruction(node, emit_conversion).result().in_register(node.input(0));
}

}  // namespace bromo::rules
