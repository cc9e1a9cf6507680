// Intrinsics of Math and the box classes: those that are a few instructions, with no branch.
#include <bit>

#include "compiler/intrinsics/intrinsics.h"

namespace bromo::ir {
namespace {

using enum Opcode;

constexpr int kToEven = 0, kDown = 1, kUp = 2;  // The ways of kRound.

template <Opcode kOpcode, int kDetail = 0>
bool operation(IntrinsicCall& call) {
  Node* node = call.graph().new_node(kOpcode, type_of(call.method.return_type), call.arguments);
  node->bits = kDetail;
  return call.give(call.emit.add(node));
}

bool absolute(IntrinsicCall& call) {
  Node* value = call.argument(0);
  if (is_floating(value->type)) return operation<kAbs>(call);
  return call.give(call.emit.binary(kMax, value, call.emit.unary(kNeg, value->type, value)));
}

bool rotate_right(IntrinsicCall& call) {
  Node* distance = call.emit.unary(kNeg, Type::kInt, call.argument(1));
  return call.give(call.emit.binary(kRotateLeft, call.argument(0), distance));
}

// Of a short or a char, which `kExtend` moves back into the lower half.
template <Opcode kExtend>
bool reverse_two_bytes(IntrinsicCall& call) {
  Node* reversed = call.emit.unary(kReverseBytes, Type::kInt, call.argument(0));
  return call.give(call.emit.binary(kExtend, reversed, 16));
}

Node* real_like(IntrinsicCall& call, const Node* model, double value) {
  if (model->type == Type::kDouble) {
    return call.graph().constant(Type::kDouble, std::bit_cast<int64_t>(value));
  }
  return call.graph().constant(Type::kFloat, std::bit_cast<uint32_t>(static_cast<float>(value)));
}

// Adding a half first would round twice. The fraction is exact wherever it is below a half.
bool round_half_up(IntrinsicCall& call) {
  Emitter& emit = call.emit;
  Node* value = call.argument(0);
  Type type = type_of(call.method.return_type);
  Node* floor = call.graph().new_node(kRound, value->type, {value});
  floor->bits = kDown;
  floor = emit.add(floor);
  Node* fraction = emit.binary(kSub, value, floor);
  Node* carry = emit.test({Condition::kGreaterOrEqual, fraction, real_like(call, value, 0.5)});
  if (type == Type::kLong) carry = emit.unary(kZeroExtend, type, carry);
  return call.give(emit.binary(kAdd, emit.convert(type, floor), carry));
}

// Two scalings take even the least number beyond 1, and leave zeros and NaN as they are.
bool sign_of_real(IntrinsicCall& call) {
  Emitter& emit = call.emit;
  Node* value = call.argument(0);
  Node* scale = real_like(call, value, value->type == Type::kDouble ? 0x1p1023 : 0x1p127);
  Node* scaled = emit.binary(kMul, emit.binary(kMul, value, scale), scale);
  Node* capped = emit.binary(kMin, scaled, real_like(call, value, 1));
  return call.give(emit.binary(kMax, capped, real_like(call, value, -1)));
}

// floorDiv and floorMod by a positive divisor. A negative remainder says that one step is missing.
template <Opcode kOpcode>
bool divide_downwards(IntrinsicCall& call) {
  Emitter& emit = call.emit;
  Node* dividend = call.argument(0);
  Node* divisor = call.argument(1);
  Test is_positive{Condition::kGreater, divisor, call.graph().constant(divisor->type, 0)};
  if (call.has_failed_before || emit.is_known(is_positive.negated())) return false;
  call.require(is_positive);
  if (auto bits = static_cast<uint64_t>(divisor->bits);
      divisor->is(kConstant) && std::has_single_bit(bits)) {
    return call.give(kOpcode == kRem ? emit.binary(kAnd, dividend, divisor->bits - 1)
                                     : emit.binary(kShr, dividend, std::countr_zero(bits)));
  }
  Node* quotient = emit.binary(kDiv, dividend, divisor);
  Node* remainder = emit.binary(kSub, dividend, emit.binary(kMul, quotient, divisor));
  Node* borrow = emit.binary(kShr, remainder, is_wide(dividend->type) ? 63 : 31);
  if (kOpcode == kDiv) return call.give(emit.binary(kAdd, quotient, borrow));
  return call.give(emit.binary(kAdd, remainder, emit.binary(kAnd, borrow, divisor)));
}

uint64_t unsigned_quotient(uint64_t dividend, uint64_t divisor) { return dividend / divisor; }
uint64_t unsigned_remainder(uint64_t dividend, uint64_t divisor) { return dividend % divisor; }

// The method's own code is the quicker for a constant divisor, by which it multiplies.
bool divide_unsigned_by(IntrinsicCall& call, Helper divider) {
  Node* divisor = call.argument(1);
  if (divisor->is(kConstant)) return false;
  call.require({Condition::kNotEqual, divisor, call.graph().long_constant(0)});
  return call.give(call_leaf(call.emit, divider, Type::kLong, {call.argument(0), divisor}));
}
bool divide_unsigned(IntrinsicCall& call) {
  return divide_unsigned_by(call, BROMO_HELPER(unsigned_quotient));
}
bool remainder_unsigned(IntrinsicCall& call) {
  return divide_unsigned_by(call, BROMO_HELPER(unsigned_remainder));
}

// The method's own test for overflow divides.
bool multiply_longs_exactly(IntrinsicCall& call) {
  Emitter& emit = call.emit;
  Node* low = emit.binary(kMul, call.argument(0), call.argument(1));
  Node* high = emit.binary(kMulHigh, call.argument(0), call.argument(1));
  call.require({Condition::kEqual, high, emit.binary(kShr, low, 63)});
  return call.give(low);
}

bool power(IntrinsicCall& call) {
  if (!call.argument(1)->is_number(std::bit_cast<int64_t>(2.0))) return call_routine(call);
  return call.give(call.emit.binary(kMul, call.argument(0), call.argument(0)));
}

// Preconditions.checkIndex, on ints or longs.
bool check_index(IntrinsicCall& call) {
  Node* index = call.argument(0);
  Node* length = call.argument(1);
  call.require({Condition::kGreaterOrEqual, length, call.graph().constant(length->type, 0)});
  call.require({Condition::kBelow, index, length});
  return call.give(index);
}

constexpr IntrinsicMethod kMath[] = {
    {"abs", "", absolute},
    {"min", "", operation<kMin>},
    {"max", "", operation<kMax>},
    {"signum", "", sign_of_real},
    {"round", "", round_half_up},
    {"floorDiv", "(II)", divide_downwards<kDiv>},
    {"floorDiv", "(JJ)", divide_downwards<kDiv>},
    {"floorMod", "(II)", divide_downwards<kRem>},
    {"floorMod", "(JJ)", divide_downwards<kRem>},
    {"sqrt", "", operation<kSqrt>},
    {"rint", "", operation<kRound, kToEven>},
    {"floor", "", operation<kRound, kDown>},
    {"ceil", "", operation<kRound, kUp>},
    {"fma", "", operation<kFma>},
    {"multiplyExact", "(JJ)", multiply_longs_exactly},
    {"multiplyHigh", "", operation<kMulHigh>},
};

// StrictMath's must give the bits of its own algorithm.
constexpr IntrinsicMethod kLooseMath[] = {{"pow", "", power}};

constexpr IntrinsicMethod kIntegers[] = {
    {"bitCount", "", operation<kBitCount>},
    {"numberOfLeadingZeros", "", operation<kLeadingZeros>},
    {"numberOfTrailingZeros", "", operation<kTrailingZeros>},
    {"reverseBytes", "", operation<kReverseBytes>},
    {"rotateLeft", "", operation<kRotateLeft>},
    {"rotateRight", "", rotate_right},
    {"divideUnsigned", "(JJ)", divide_unsigned},
    {"remainderUnsigned", "(JJ)", remainder_unsigned},
};

constexpr IntrinsicMethod kShort[] = {{"reverseBytes", "", reverse_two_bytes<kShr>}};
constexpr IntrinsicMethod kCharacter[] = {{"reverseBytes", "", reverse_two_bytes<kUshr>}};

constexpr IntrinsicMethod kReals[] = {
    {"floatToRawIntBits", "", operation<kBitCast>},
    {"intBitsToFloat", "", operation<kBitCast>},
    {"doubleToRawLongBits", "", operation<kBitCast>},
    {"longBitsToDouble", "", operation<kBitCast>},
};

constexpr IntrinsicMethod kPreconditions[] = {{"checkIndex", "", check_index}};

constexpr IntrinsicClass kClasses[] = {
    {"java/lang/Math", kMath},           {"java/lang/Math", kLooseMath},
    {"java/lang/StrictMath", kMath},     {"java/lang/Integer", kIntegers},
    {"java/lang/Long", kIntegers},       {"java/lang/Short", kShort},
    {"java/lang/Character", kCharacter}, {"java/lang/Float", kReals},
    {"java/lang/Double", kReals},        {"jdk/internal/util/Preconditions", kPreconditions},
};

}  // namespace

std::span<const IntrinsicClass> number_intrinsics() { return kClasses; }

}  // namespace bromo::ir
