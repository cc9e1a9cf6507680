// The Emitter's rules for multiplying and dividing by constants with cheaper operations.
// Paper: Granlund and Montgomery, "Division by Invariant Integers using Multiplication" (1994).
#include <bit>

#include "compiler/simplify/emitter.h"

namespace bromo::ir {

using enum Opcode;

Node* Emitter::reduce_strength(const Node& node) {
  bool is_candidate = node.is(kMul) || node.is(kDiv) || node.is(kRem);
  if (!is_candidate || !is_integral(node.type) || !node.input(1)->is(kConstant)) return nullptr;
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

// A shift rounds down, so a negative dividend needs correcting to round towards zero.
Node* Emitter::divide_by_positive(Node* dividend, int64_t divisor) {
  int width = dividend->type == Type::kLong ? 64 : 32;
  int exponent = std::bit_width(static_cast<uint64_t>(divisor - 1));
  Node* sign = binary(kShr, dividend, width - 1);
  if (std::has_single_bit(static_cast<uint64_t>(divisor))) {
    return binary(kShr, binary(kAdd, dividend, binary(kUshr, sign, width - exponent)), exponent);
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
