// The Emitter's rules for multiplying, dividing and testing types with cheaper operations.
// Paper: Granlund and Montgomery, "Division by Invariant Integers using Multiplication" (1994).
#include <bit>

#include "compiler/simplify/emitter.h"
#include "compiler/simplify/metadata.h"
#include "compiler/simplify/types.h"

namespace bromo::ir {

using enum Opcode;

Node* Emitter::reduce_strength(const Node& node) {
  bool is_candidate = node.is(kMul) || node.is(kDiv) || node.is(kRem);
  if (!is_candidate || !node.input(1)->is(kConstant)) return nullptr;
  if (is_floating(node.type)) {
    return node.is(kDiv) && !node.input(0)->is(kConstant) ? multiply_by_reciprocal(node) : nullptr;
  }
  Node* left = node.input(0);
  int64_t right = node.input(1)->bits;
  if (right == 0 || right == INT64_MIN || right == INT32_MIN) return nullptr;
  int64_t magnitude = right < 0 ? -right : right;
  bool is_power_of_two = std::has_single_bit(static_cast<uint64_t>(magnitude));

  if (node.is(kMul)) {
    if (!is_power_of_two || right < 0) return nullptr;
    return binary(kShl, left, std::countr_zero(static_cast<uint64_t>(right)));
  }
  if (node.is(kDiv)) {
    Node* quotient = divide_by_positive(left, magnitude);
    return right < 0 ? unary(kNeg, node.type, quotient) : quotient;
  }
  if (is_power_of_two && range_of(left).min >= 0) return binary(kAnd, left, magnitude - 1);
  return binary(kSub, left, binary(kMul, divide_by_positive(left, magnitude), magnitude));
}

// `x % 4 == 0` looks at two bits of x, and `x % 4 == 1` at its sign as well.
std::optional<Test> Emitter::compare_bits_of_remainder(Test test) {
  using enum Condition;
  auto [condition, remainder, expected] = test;
  Node* dividend = remainder->input(0);
  const Node* divisor = remainder->input(1);
  if (condition > kNotEqual || !is_integral(remainder->type) || !divisor->is(kConstant) ||
      divisor->bits <= 0 || !std::has_single_bit(static_cast<uint64_t>(divisor->bits)) ||
      !expected->is(kConstant) || expected->bits < 0) {
    return std::nullopt;
  }
  int64_t mask = divisor->bits - 1;
  if (expected->bits != 0) mask |= remainder->type == Type::kLong ? INT64_MIN : INT32_MIN;
  return Test{condition, binary(kAnd, dividend, mask), expected};
}

// A store of a byte or a short drops the other bits by itself.
Node* Emitter::without_needless_narrowing(Node* value, BasicType stored) {
  if (value->type != Type::kInt || size_in_bytes(stored) > 2) return value;
  int64_t kept = size_in_bytes(stored) == 1 ? UINT8_MAX : UINT16_MAX;
  auto keeps_those_bits = [kept](const Node* node) {
    if (node->is(kAnd)) return node->input(1)->is(kConstant) && (~node->input(1)->bits & kept) == 0;
    return node->is(kToShort) || (node->is(kToByte) && kept == UINT8_MAX);
  };
  while (keeps_those_bits(value)) value = value->input(0);
  return value;
}

// Tests of an object that is not null share one load of its class, which may also be its null
// check.
std::optional<Test> Emitter::reduce_strength(Test test) {
  using enum Condition;
  auto [condition, object, wanted] = test;
  bool is_positive = condition == kInstanceOf || condition == kCastable;
  bool is_negative = condition == kNotInstanceOf || condition == kNotCastable;
  if ((!is_positive && !is_negative) || !info_of(object).is_non_null) return std::nullopt;
  bool has_no_subtype = wanted->is(kClassConstant) && instance_of(wanted->cls).is_exact;
  Test on_class{has_no_subtype ? kEqual : kSubtype, class_of(*this, object), wanted};
  return is_positive ? on_class : on_class.negated();
}

// A shift rounds down, so a negative dividend needs correcting to round towards zero.
Node* Emitter::divide_by_positive(Node* dividend, int64_t divisor) {
  int width = dividend->type == Type::kLong ? 64 : 32;
  int exponent = std::bit_width(static_cast<uint64_t>(divisor - 1));
  Node* sign = binary(kShr, dividend, width - 1);
  if (std::has_single_bit(static_cast<uint64_t>(divisor))) {
    Node* low_bits = graph_.constant(dividend->type, divisor - 1);
    if (is_known({Condition::kNoCommonBits, dividend, low_bits})) {
      return binary(kShr, dividend, exponent);
    }
    // One bit of the sign is the dividend's own top bit.
    Node* correction =
        binary(kUshr, divisor == 2 && !sign->is(kConstant) ? dividend : sign, width - exponent);
    return binary(kShr, binary(kAdd, dividend, correction), exponent);
  }

  int shift = width - 1 + exponent;
  auto multiplier = static_cast<int64_t>((static_cast<__uint128_t>(1) << shift) / divisor + 1);
  Node* floor = nullptr;
  if (dividend->type == Type::kInt) {
    Node* product = binary(kMul, convert(Type::kLong, dividend), multiplier);
    floor = convert(Type::kInt, binary(kShr, product, shift));
  } else {
    // The multiplier has its top bit set, so as a long it is 2^64 too small.
    Node* high = binary(kAdd, binary(kMulHigh, dividend, multiplier), dividend);
    floor = binary(kShr, high, exponent - 1);
  }
  return binary(kSub, floor, sign);
}

}  // namespace bromo::ir
