// With q = floor(|x| / |y|), one fused multiply-add gives |x| - q * |y| exactly, provided that q is
// the true quotient. It is, unless it was too large to have a fraction, or was rounded up to a
// whole number, which makes the rest negative. Those cases, and NaN, go to the C library.
#include "compiler/builder/floating_remainder.h"

#include <bit>
#include <limits>

#include "compiler/builder/heap_access.h"
#include "runtime/runtime_calls.h"

namespace bromo::ir {
namespace {

using enum Opcode;

constexpr float kUsual = 0.99F;
constexpr int kRoundDown = 1;

Node* largest_with_fraction(Graph& graph, Type type) {
  return type == Type::kFloat ? graph.constant(type, std::bit_cast<int32_t>(0x1p23F))
                              : graph.constant(type, std::bit_cast<int64_t>(0x1p52));
}

Node* with_sign_of(Emitter& emit, Node* magnitude, Node* model) {
  bool is_float = model->type == Type::kFloat;
  Type bits = is_float ? Type::kInt : Type::kLong;
  int64_t sign_bit =
      is_float ? std::numeric_limits<int32_t>::min() : std::numeric_limits<int64_t>::min();
  Node* sign = emit.binary(kAnd, emit.unary(kBitCast, bits, model), sign_bit);
  return emit.unary(kBitCast, model->type,
                    emit.binary(kOr, emit.unary(kBitCast, bits, magnitude), sign));
}

}  // namespace

Node* floating_remainder(Emitter& emit, Node* dividend, Node* divisor) {
  Graph& graph = emit.graph();
  Type type = dividend->type;
  Node* whole = emit.unary(kAbs, type, dividend);
  Node* part = emit.unary(kAbs, type, divisor);
  Node* quotient = graph.new_node(kRound, type, {emit.binary(kDiv, whole, part)});
  quotient->bits = kRoundDown;
  quotient = emit.add(quotient);
  Node* rest =
      emit.add(graph.new_node(kFma, type, {quotient, emit.unary(kNeg, type, part), whole}));
  Node* signed_rest = with_sign_of(emit, rest, dividend);

  Join unusual;
  Join result;
  emit.expect({Condition::kLess, quotient, largest_with_fraction(graph, type)}, kUsual, unusual);
  if (emit.is_reachable()) {
    emit.expect({Condition::kGreaterOrEqual, rest, graph.constant(type, 0)}, kUsual, unusual);
  }
  emit.arrive(result, signed_rest);
  emit.bind(unusual);
  if (emit.is_reachable()) {
    Helper by_library = type == Type::kFloat ? BROMO_HELPER(runtime::float_remainder)
                                             : BROMO_HELPER(runtime::double_remainder);
    emit.arrive(result, call_leaf(emit, by_library, type, {dividend, divisor}));
  }
  return emit.bind(result)[0];
}

}  // namespace bromo::ir
