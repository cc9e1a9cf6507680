// Intrinsics of Math and the box classes: those that are one operation of the IR.
#include "compiler/intrinsics/intrinsics.h"

namespace bromo::ir {
namespace {

using enum Opcode;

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

// The method's own test for overflow divides.
bool multiply_longs_exactly(IntrinsicCall& call) {
  Emitter& emit = call.emit;
  Node* low = emit.binary(kMul, call.argument(0), call.argument(1));
  Node* high = emit.binary(kMulHigh, call.argument(0), call.argument(1));
  call.require({Condition::kEqual, high, emit.binary(kShr, low, 63)});
  return call.give(low);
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
    {"min", "(II)", operation<kMin>},
    {"min", "(JJ)", operation<kMin>},
    {"max", "(II)", operation<kMax>},
    {"max", "(JJ)", operation<kMax>},
    {"sqrt", "", operation<kSqrt>},
    {"rint", "", operation<kRound, 0>},
    {"floor", "", operation<kRound, 1>},
    {"ceil", "", operation<kRound, 2>},
    {"fma", "", operation<kFma>},
    {"multiplyExact", "(JJ)", multiply_longs_exactly},
    {"multiplyHigh", "", operation<kMulHigh>},
};

constexpr IntrinsicMethod kIntegers[] = {
    {"bitCount", "", operation<kBitCount>},
    {"numberOfLeadingZeros", "", operation<kLeadingZeros>},
    {"numberOfTrailingZeros", "", operation<kTrailingZeros>},
    {"reverseBytes", "", operation<kReverseBytes>},
    {"rotateLeft", "", operation<kRotateLeft>},
    {"rotateRight", "", rotate_right},
};

constexpr IntrinsicMethod kReals[] = {
    {"floatToRawIntBits", "", operation<kBitCast>},
    {"intBitsToFloat", "", operation<kBitCast>},
    {"doubleToRawLongBits", "", operation<kBitCast>},
    {"longBitsToDouble", "", operation<kBitCast>},
};

constexpr IntrinsicMethod kPreconditions[] = {{"checkIndex", "", check_index}};

constexpr IntrinsicClass kClasses[] = {
    {"java/lang/Math", kMath},
    {"java/lang/StrictMath", kMath},
    {"java/lang/Integer", kIntegers},
    {"java/lang/Long", kIntegers},
    {"java/lang/Float", kReals},
    {"java/lang/Double", kReals},
    {"jdk/internal/util/Preconditions", kPreconditions},
};

}  // namespace

std::span<const IntrinsicClass> number_intrinsics() { return kClasses; }

}  // namespace bromo::ir
