#include "compiler/simplify/folding.h"

#include <bit>
#include <cmath>
#include <compare>
#include <limits>

#include "model/class.h"

namespace bromo::ir {
namespace {

using enum Opcode;

template <typename Number>
Node* real_constant(Graph& graph, Type type, Number value) {
  if (type == Type::kDouble) {
    return graph.constant(type, std::bit_cast<int64_t>(static_cast<double>(value)));
  }
  return graph.constant(type, std::bit_cast<uint32_t>(static_cast<float>(value)));
}

template <typename Signed>
std::optional<int64_t> evaluate_integers(Opcode opcode, Signed a, Signed b) {
  using Unsigned = std::make_unsigned_t<Signed>;
  auto x = static_cast<Unsigned>(a);
  auto y = static_cast<Unsigned>(b);
  int distance = static_cast<int>(y % std::numeric_limits<Unsigned>::digits);
  if (b == 0 && (opcode == kDiv || opcode == kRem)) return std::nullopt;
  // clang-format off
  switch (opcode) {
    case kAdd: return x + y;
    case kSub: return x - y;
    case kMul: return x * y;
    case kDiv: return b == -1 ? static_cast<Signed>(-x) : a / b;
    case kRem: return b == -1 ? 0 : a % b;
    case kNeg: return -x;
    case kAnd: return x & y;
    case kOr: return x | y;
    case kXor: return x ^ y;
    case kShl: return x << distance;
    case kShr: return a >> distance;
    case kUshr: return x >> distance;
    case kRotateLeft: return std::rotl(x, distance);
    case kMin: return std::min(a, b);
    case kMax: return std::max(a, b);
    case kBitCount: return std::popcount(x);
    case kLeadingZeros: return std::countl_zero(x);
    case kTrailingZeros: return std::countr_zero(x);
    case kZeroExtend: return x;
    case kToByte: return static_cast<int8_t>(a);
    case kToShort: return static_cast<int16_t>(a);
    case kCompare: return a < b ? -1 : a > b;
    default: return std::nullopt;
  }
  // clang-format on
}

// Rounding these results to a double and then to a float is the same as rounding once.
std::optional<double> evaluate_reals(Opcode opcode, double a, double b) {
  // clang-format off
  switch (opcode) {
    case kAdd: return a + b;
    case kSub: return a - b;
    case kMul: return a * b;
    case kDiv: return a / b;
    case kNeg: return -a;
    case kAbs: return std::fabs(a);
    case kSqrt: return std::sqrt(a);
    default: return std::nullopt;
  }
  // clang-format on
}

// JVMS 6.5, d2l.
template <typename Integer>
Integer saturate(double value) {
  using Limits = std::numeric_limits<Integer>;
  if (std::isnan(value)) return 0;
  if (value <= static_cast<double>(Limits::min())) return Limits::min();
  if (value >= static_cast<double>(Limits::max())) return Limits::max();
  return static_cast<Integer>(value);
}

Node* convert(Graph& graph, Type to, const Node* from) {
  if (is_integral(from->type)) {
    return is_integral(to) ? graph.constant(to, from->bits) : real_constant(graph, to, from->bits);
  }
  double value = real_of(from);
  if (is_floating(to)) return real_constant(graph, to, value);
  return graph.constant(to, to == Type::kInt ? saturate<int32_t>(value) : saturate<int64_t>(value));
}

std::partial_ordering order_of(const Node* a, const Node* b, bool is_unsigned) {
  if (is_floating(a->type)) return real_of(a) <=> real_of(b);
  if (is_unsigned) return static_cast<uint64_t>(a->bits) <=> static_cast<uint64_t>(b->bits);
  return a->bits <=> b->bits;
}

}  // namespace

double real_of(const Node* constant) {
  if (constant->type == Type::kDouble) return std::bit_cast<double>(constant->bits);
  return std::bit_cast<float>(static_cast<uint32_t>(constant->bits));
}

Node* evaluate(Graph& graph, const Node& node) {
  const Node* a = node.inputs.front();
  const Node* b = node.inputs.back();
  if (node.is(kConvert)) return convert(graph, node.type, a);
  if (node.is(kBitCast)) return graph.constant(node.type, a->bits);
  if (is_integral(a->type)) {
    std::optional<int64_t> result =
        a->type == Type::kLong ? evaluate_integers(node.opcode, a->bits, b->bits)
                               : evaluate_integers(node.opcode, static_cast<int32_t>(a->bits),
                                                   static_cast<int32_t>(b->bits));
    return result ? graph.constant(node.type, *result) : nullptr;
  }
  if (!is_floating(a->type)) return nullptr;
  double x = real_of(a);
  double y = real_of(b);
  if (node.is(kCompare)) {
    return graph.constant(Type::kInt, std::isunordered(x, y) ? node.bits : x < y ? -1 : x > y);
  }
  // Which NaN results is the processor's choice.
  std::optional<double> result = evaluate_reals(node.opcode, x, y);
  return result && !std::isnan(*result) ? real_constant(graph, node.type, *result) : nullptr;
}

std::optional<bool> evaluate(Test test) {
  auto [condition, left, right] = test;
  std::partial_ordering order = order_of(left, right, condition >= Condition::kBelow);
  // clang-format off
  switch (condition) {
    using enum Condition;
    case kEqual: return order == 0;
    case kNotEqual: return order != 0;
    case kLess: return order < 0;
    case kGreaterOrEqual: return order >= 0;
    case kGreater: return order > 0;
    case kLessOrEqual: return order <= 0;
    case kBelow: return !(order >= 0);
    case kAboveOrEqual: return !(order < 0);
    case kAbove: return !(order <= 0);
    case kBelowOrEqual: return !(order > 0);
    case kNoCommonBits: return (left->bits & right->bits) == 0;
    case kCommonBits: return (left->bits & right->bits) != 0;
    case kSubtype:
    case kNotSubtype:
      if (!left->is(kClassConstant) || !right->is(kClassConstant)) return std::nullopt;
      return left->cls->is_subtype_of(*right->cls) == (condition == kSubtype);
    default: return std::nullopt;
  }
  // clang-format on
}

}  // namespace bromo::ir
