// Comparisons of numbers and references, fused with the branch, guard or choice that uses them.
#include "x64/backend/code_writer.h"
#include "x64/backend/rules/rules.h"

namespace bromo::rules {
namespace {

using namespace Xbyak::util;
using ir::Condition;
using ir::Node;
using ir::Opcode;

Flags flags_for(Condition condition) {
  // clang-format off
  switch (condition) {
    case Condition::kEqual: case Condition::kNoCommonBits: return Flags::kEqual;
    case Condition::kNotEqual: case Condition::kCommonBits: return Flags::kNotEqual;
    case Condition::kLess: return Flags::kLess;
    case Condition::kGreaterOrEqual: return Flags::kGreaterOrEqual;
    case Condition::kGreater: return Flags::kGreater;
    case Condition::kLessOrEqual: return Flags::kLessOrEqual;
    case Condition::kBelow: return Flags::kBelow;
    case Condition::kAboveOrEqual: return Flags::kAboveOrEqual;
    case Condition::kAbove: return Flags::kAbove;
    case Condition::kBelowOrEqual: return Flags::kBelowOrEqual;
    default: BROMO_UNREACHABLE();
  }
  // clang-format on
}

bool is_bit_test(Condition condition) {
  return condition == Condition::kNoCommonBits || condition == Condition::kCommonBits;
}

// Whether the right operand goes in the instruction, which leaves the left free to be in memory.
bool is_embedded(const Node& right) {
  return is_immediate(right) || right.is(Opcode::kClassConstant);
}

// A comparison of numbers or references, with any constant on the right.
struct Comparison {
  explicit Comparison(const Node& test)
      : left(test.input(0)), right(test.input(1)), condition(test.condition) {
    if (!is_embedded(*left) || is_embedded(*right)) return;
    std::swap(left, right);
    condition = ir::commute(condition);
  }

  const Node* left;
  const Node* right;
  Condition condition;
};

Flags compare_integers(CodeWriter& out, const Comparison& comparison) {
  auto [left, right, condition] = comparison;
  RegisterOrMemory first = out.operand(left);
  out.note_access();
  if (right->is(Opcode::kClassConstant)) {
    out.compare_class(first, *right->cls);
  } else if (right->is(Opcode::kObjectConstant)) {
    out.cmp(out.reg(left), qword[RegExp(MacroAssembler::kPlaceholder)]);
    out.relocate(Relocation::Kind::kRootSlot, static_cast<const void*>(right->root));
  } else if (!is_immediate(*right)) {
    is_bit_test(condition) ? out.test(out.operand(right), out.reg(left))
                           : out.cmp(first, out.operand(right));
  } else if (is_bit_test(condition)) {
    out.test(first, static_cast<int32_t>(right->bits));
  } else if (right->bits == 0 && first.is_register()) {
    out.test(first, out.reg(left));
  } else {
    out.cmp(first, static_cast<int32_t>(right->bits));
  }
  return flags_for(condition);
}

// If either is NaN, the flags say both "below" and "equal".
void compare_unordered(CodeWriter& out, const Node* left, const Node* right) {
  is_double(*left) ? out.ucomisd(out.xmm(left), out.xmm(right))
                   : out.ucomiss(out.xmm(left), out.xmm(right));
}

Flags compare_floating(CodeWriter& out, const Comparison& comparison) {
  auto [left, right, condition] = comparison;
  auto compare = [&](const Node* first, const Node* second, Flags flags) {
    compare_unordered(out, first, second);
    return flags;
  };
  // clang-format off
  switch (condition) {
    case Condition::kGreater: return compare(left, right, Flags::kAbove);
    case Condition::kGreaterOrEqual: return compare(left, right, Flags::kAboveOrEqual);
    case Condition::kLess: return compare(right, left, Flags::kAbove);
    case Condition::kLessOrEqual: return compare(right, left, Flags::kAboveOrEqual);
    case Condition::kBelow: return compare(left, right, Flags::kBelow);
    case Condition::kBelowOrEqual: return compare(left, right, Flags::kBelowOrEqual);
    case Condition::kAbove: return compare(right, left, Flags::kBelow);
    case Condition::kAboveOrEqual: return compare(right, left, Flags::kBelowOrEqual);
    default: break;
  }
  // clang-format on
  if (left == right) {
    return compare(left, right,
                   condition == Condition::kEqual ? Flags::kOrdered : Flags::kUnordered);
  }
  // Equality would need two flags, so it is computed as a mask.
  out.movaps(out.scratch_xmm, out.xmm(left));
  is_double(*left) ? out.cmpneqsd(out.scratch_xmm, out.xmm(right))
                   : out.cmpneqss(out.scratch_xmm, out.xmm(right));
  out.movd(out.scratch32, out.scratch_xmm);
  out.test(out.scratch32, out.scratch32);
  return flags_for(condition);
}

// Returns the flags for which the test holds.
Flags compare(CodeWriter& out, const Node& test) {
  Comparison comparison(test);
  return ir::is_floating(comparison.left->type) ? compare_floating(out, comparison)
                                                : compare_integers(out, comparison);
}

void add_test_inputs(Selector& select, const Node& test) {
  auto [left, right, condition] = Comparison(test);
  if (ir::is_floating(left->type)) {
    select.in_register(left).in_register(right);
  } else if (is_embedded(*right)) {
    select.register_or_memory(left);
  } else if (right->is(Opcode::kObjectConstant)) {
    select.in_register(left);
  } else {
    select.in_register(left).register_or_memory(right);
  }
}

// These take two jumps, one of them for NaN.
bool is_floating_equality(const Node& test) {
  return ir::is_floating(test.input(0)->type) && test.condition <= Condition::kNotEqual &&
         test.input(0) != test.input(1);
}

void branch_on_floating_equality(CodeWriter& out, const Node& branch) {
  uint32_t if_equal = branch.condition == Condition::kEqual ? 0 : 1;
  uint32_t otherwise = 1 - if_equal;
  compare_unordered(out, branch.input(0), branch.input(1));
  out.jump_if(Flags::kUnordered, out.successor(otherwise));
  bool jumps_if_equal = out.falls_into(otherwise);
  out.jump_if(jumps_if_equal ? Flags::kEqual : Flags::kNotEqual,
              out.successor(jumps_if_equal ? if_equal : otherwise));
  out.go_to(jumps_if_equal ? otherwise : if_equal);
}

// The common case of each takes no jump.
void guard_floating_equality(CodeWriter& out, const Node& guard) {
  compare_unordered(out, guard.input(0), guard.input(1));
  if (guard.condition == Condition::kEqual) {
    out.trap_if(Flags::kUnordered);
    return out.trap_if(Flags::kNotEqual);
  }
  CodeWriter::SlowPath& equal_or_nan =
      out.slow_path([](CodeWriter& out, const Node& /*guard*/) { out.jnp(out.trap()); });
  out.je(equal_or_nan.entry);
  out.L(equal_or_nan.resume);
}

void emit_branch(CodeWriter& out, const Node& node) {
  if (is_floating_equality(node)) return branch_on_floating_equality(out, node);
  Flags flags = compare(out, node);
  bool jumps_if_true = out.falls_into(1) || (!out.falls_into(0) && node.probability >= 0.5F);
  out.jump_if(jumps_if_true ? flags : !flags, out.successor(jumps_if_true ? 0 : 1));
  out.go_to(jumps_if_true ? 1 : 0);
}

void emit_guard(CodeWriter& out, const Node& node) {
  if (is_floating_equality(node)) return guard_floating_equality(out, node);
  out.trap_if(!compare(out, node));
}

void emit_test(CodeWriter& out, const Node& node) {
  Reg32e result = out.reg(&node);
  out.set_if(compare(out, node), result.cvt8());
  out.movzx(result, result.cvt8());
}

void emit_select(CodeWriter& out, const Node& node) {
  Flags flags = compare(out, node);
  const Node* if_true = node.input(2);
  const Node* if_false = node.input(3);
  bool is_floating = ir::is_floating(node.type);
  if (is_floating ? out.xmm(&node) == out.xmm(if_true) : out.reg(&node) == out.reg(if_true)) {
    std::swap(if_true, if_false);
    flags = !flags;
  }
  if (!is_floating) {
    out.copy(out.reg(&node), out.reg(if_false));
    return out.move_if(flags, out.reg(&node), out.reg(if_true));
  }
  Label done;
  out.copy(out.xmm(&node), out.xmm(if_false));
  out.jump_if(!flags, done);
  out.copy(out.xmm(&node), out.xmm(if_true));
  out.L(done);
}

void emit_three_way_compare(CodeWriter& out, const Node& node) {
  const Node* left = node.input(0);
  const Node* right = node.input(1);
  Flags greater = Flags::kAbove;
  Flags less = Flags::kBelow;
  if (!ir::is_floating(left->type)) {
    out.cmp(out.reg(left), out.reg(right));
    greater = Flags::kGreater;
    less = Flags::kLess;
  } else if (node.bits < 0) {
    compare_unordered(out, left, right);
  } else {
    compare_unordered(out, right, left);
    std::swap(greater, less);
  }
  Reg32e result = out.reg(&node);
  out.set_if(greater, result.cvt8());
  out.set_if(less, out.scratch.cvt8());
  out.sub(result.cvt8(), out.scratch.cvt8());
  out.movsx(result, result.cvt8());
}

}  // namespace

void select_test(Selector& select, const Node& node) {
  switch (node.opcode) {
    case Opcode::kBranch:
      return add_test_inputs(select.instruction(node, emit_branch), node);
    case Opcode::kGuard:
      add_test_inputs(select.instruction(node, emit_guard), node);
      select.traps();
      return;
    case Opcode::kTest:
      return add_test_inputs(select.instruction(node, emit_test).result(), node);
    case Opcode::kSelect:
      if (is_blend(node)) return select_blend(select, node);
      select.instruction(node, emit_select).result();
      return add_test_inputs(select.in_register(node.input(3)).in_register(node.input(2)), node);
    default:
      select.instruction(node, emit_three_way_compare).result();
      select.in_register(node.input(0)).in_register(node.input(1));
  }
}

}  // namespace bromo::rules
