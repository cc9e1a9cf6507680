// Choices between two floats or doubles by a comparison of their own type, with no jump.
#include <array>

#include "x64/backend/code_writer.h"
#include "x64/backend/cpu.h"
#include "x64/backend/rules/rules.h"

namespace bromo::rules {
namespace {

using ir::Condition;
using ir::Node;

// The predicates of `vcmpss` and `vcmpsd`, by Condition.
constexpr std::array<uint8_t, 10> kPredicates{0, 4, 1, 13, 14, 2, 9, 5, 6, 10};

// The processor's minimum is exactly `a < b ? a : b`, for NaN and the zeros too.
bool emit_min_or_max(CodeWriter& out, const Node& node, ir::Test test, const Node* if_true,
                     const Node* if_false) {
  if (if_true != test.left) test = test.commuted();
  if (if_true != test.left || if_false != test.right) return false;
  Xmm to = out.xmm(&node);
  Xmm a = out.xmm(if_true);
  Xmm b = out.xmm(if_false);
  bool wide = ir::is_wide(node.type);
  if (test.condition == Condition::kLess) wide ? out.vminsd(to, a, b) : out.vminss(to, a, b);
  if (test.condition == Condition::kGreater) wide ? out.vmaxsd(to, a, b) : out.vmaxss(to, a, b);
  return test.condition == Condition::kLess || test.condition == Condition::kGreater;
}

void emit_blend(CodeWriter& out, const Node& node) {
  ir::Test test = ir::Test::of(node);
  const Node* if_true = node.input(2);
  const Node* if_false = node.input(3);
  if (emit_min_or_max(out, node, test, if_true, if_false) ||
      emit_min_or_max(out, node, test.negated(), if_false, if_true)) {
    return;
  }
  Xmm mask = out.scratch_xmm;
  uint8_t predicate = kPredicates[to_number(test.condition)];
  if (ir::is_wide(node.type)) {
    out.vcmpsd(mask, out.xmm(test.left), out.xmm(test.right), predicate);
    out.vblendvpd(out.xmm(&node), out.xmm(if_false), out.xmm(if_true), mask);
  } else {
    out.vcmpss(mask, out.xmm(test.left), out.xmm(test.right), predicate);
    out.vblendvps(out.xmm(&node), out.xmm(if_false), out.xmm(if_true), mask);
  }
}

}  // namespace

bool is_blend(const Node& choice) {
  return ir::is_floating(choice.type) && choice.input(0)->type == choice.type && cpu::has_level3();
}

void select_blend(Selector& select, const Node& choice) {
  select.instruction(choice, emit_blend).result();
  for (const Node* input : choice.inputs) select.in_register(input);
}

}  // namespace bromo::rules
