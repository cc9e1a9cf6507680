// The Emitter's rules for floats and doubles. Each gives the very same number as what it replaces.
#include <bit>
#include <cmath>

#include "compiler/simplify/emitter.h"
#include "compiler/simplify/folding.h"

namespace bromo::ir {
namespace {

using enum Opcode;

// The float that has the value of this double, if one is at hand.
Node* as_float(Graph& graph, Node* value) {
  if (value->is(kConvert) && value->input(0)->type == Type::kFloat) return value->input(0);
  if (!value->is(kConstant)) return nullptr;
  auto narrow = static_cast<float>(real_of(value));
  if (narrow != real_of(value)) return nullptr;
  return graph.constant(Type::kFloat, std::bit_cast<uint32_t>(narrow));
}

// A double has over twice the digits of a float, so rounding to both is as rounding once.
// Paper: Figueroa, "When is Double Rounding Innocuous?" (1995).
bool rounds_alike(const Node& node) {
  return node.is(kAdd) || node.is(kSub) || node.is(kMul) || node.is(kDiv) || node.is(kSqrt) ||
         node.is(kNeg) || node.is(kAbs);
}

}  // namespace

Node* Emitter::compute_as_float(Node* wide) {
  if (Node* narrow = as_float(graph_, wide)) return narrow;
  if (!rounds_alike(*wide)) return nullptr;
  Node* left = as_float(graph_, wide->inputs.front());
  Node* right = as_float(graph_, wide->inputs.back());
  if (left == nullptr || right == nullptr) return nullptr;
  return wide->inputs.size() == 1 ? unary(wide->opcode, Type::kFloat, left)
                                  : binary(wide->opcode, left, right);
}

std::optional<Test> Emitter::compare_as_floats(Test test) {
  Node* left = as_float(graph_, test.left);
  Node* right = as_float(graph_, test.right);
  if (left == nullptr || right == nullptr) return std::nullopt;
  return Test{test.condition, left, right};
}

// The reciprocal of a power of two is exact, if it is in range for either type.
Node* Emitter::multiply_by_reciprocal(const Node& division) {
  constexpr int kLargestExponent = 100;
  Node* divisor = division.input(1);
  int exponent = 0;
  double fraction = std::frexp(real_of(divisor), &exponent);
  if (std::fabs(fraction) != 0.5 || std::abs(exponent) > kLargestExponent) return nullptr;
  Node* one = convert(division.type, graph_.int_constant(1));
  return binary(kMul, division.input(0), binary(kDiv, one, divisor));
}

}  // namespace bromo::ir
