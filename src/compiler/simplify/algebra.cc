// The Emitter's rules for replacing an operation or a test with a simpler one.
#include <bit>
#include <utility>

#include "compiler/facts.h"
#include "compiler/simplify/emitter.h"
#include "compiler/simplify/folding.h"
#include "compiler/simplify/metadata.h"
#include "compiler/simplify/types.h"
#include "model/class.h"

namespace bromo::ir {
namespace {

using enum Opcode;
using enum Condition;

int width_of(Type type) { return type == Type::kLong ? 64 : 32; }

bool has_constant_operand(const Node* node, Opcode opcode) {
  return node->is(opcode) && node->input(1)->is(kConstant);
}

bool is_widened_int(const Node* node) {
  return node->is(kConvert) && node->type == Type::kLong && node->input(0)->type == Type::kInt;
}

bool fits_in_int(const Node* node) {
  return node->is(kConstant) ? node->bits == static_cast<int32_t>(node->bits)
                             : is_widened_int(node);
}

// `compare(a, b) < 0` is `a < b`, except that NaN gives what the comparison says.
Test test_of_operands(const Node& compare, Condition condition) {
  Test test{condition, compare.input(0), compare.input(1)};
  if (!is_floating(test.left->type) || condition <= kNotEqual) return test;
  bool holds_for_nan = (compare.bits < 0) == (condition == kLess || condition == kLessOrEqual);
  if (holds_for_nan) {
    test.condition = negate(negate(condition, Type::kInt), test.left->type);
  }
  return test;
}

// Whether `high | low` is `x << n | x >>> (width - n)`.
bool is_rotation(const Node* high, const Node* low) {
  if (!high->is(kShl) || !low->is(kUshr) || high->input(0) != low->input(0)) return false;
  const Node* left = high->input(1);
  const Node* right = low->input(1);
  if (left->is(kConstant) && right->is(kConstant)) {
    return (left->bits + right->bits) % width_of(high->type) == 0;
  }
  return (right->is(kNeg) && right->input(0) == left) ||
         (left->is(kNeg) && left->input(0) == right);
}

// Whether the value is a multiple of a power of two that is greater than `mask`.
bool is_multiple_above(const Node* value, int64_t mask) {
  constexpr int kLargestShift = 30;
  if ((!value->is(kShl) && !value->is(kMul)) || !value->input(1)->is(kConstant)) return false;
  int64_t operand = value->input(1)->bits;
  int64_t shift = value->is(kShl) ? operand : std::countr_zero(static_cast<uint64_t>(operand));
  return shift > 0 && shift <= kLargestShift && mask >> shift == 0;
}

// The right operand is an integer constant.
std::optional<Test> simplify_against_constant(Test test) {
  auto [condition, left, right] = test;
  if (left->is(kTest) && condition <= kNotEqual && (right->bits == 0 || right->bits == 1)) {
    Test inner = Test::of(*left);
    return (condition == kEqual) == (right->bits == 1) ? inner : inner.negated();
  }
  // A test of alignment: `(base + (i << 2)) & 3` is `base & 3`.
  if ((condition == kNoCommonBits || condition == kCommonBits) && left->is(kAdd)) {
    for (int side : {0, 1}) {
      if (is_multiple_above(left->input(side), right->bits)) {
        return Test{condition, left->input(1 - side), right};
      }
    }
  }
  if (right->bits != 0) return std::nullopt;
  if (left->is(kCompare) && condition <= kLessOrEqual) return test_of_operands(*left, condition);
  if (left->is(kAnd) && condition <= kNotEqual) {
    return Test{condition == kEqual ? kNoCommonBits : kCommonBits, left->input(0), left->input(1)};
  }
  return std::nullopt;
}

}  // namespace

Node* Emitter::simplify(Node& node) {
  if (node.inputs.empty()) return nullptr;
  if (has_test(node.opcode)) return simplify_choice(node);
  if (node.is(kLoadClass) || node.is(kArrayLength)) return simplify_object_query(node);
  if (std::ranges::all_of(node.inputs, [](const Node* input) { return input->is(kConstant); })) {
    if (Node* value = evaluate(graph_, node)) return value;
  }
  if (node.inputs.size() == 1) return simplify_conversion(node);
  if (node.has(kCommutative) && node.input(0)->is_constant()) {
    std::swap(node.inputs[0], node.inputs[1]);
  }
  if (!is_integral(node.type) || node.is(kCompare)) return nullptr;
  if (!node.input(1)->is(kConstant)) return simplify_integers(node);
  return simplify_with_constant(node, node.input(0), node.input(1)->bits);
}

Node* Emitter::simplify_with_constant(Node& node, Node* left, int64_t right) {
  Node* constant = node.input(1);
  bool is_int = node.type == Type::kInt;
  bool is_associative = node.has(kCommutative) && !node.is(kMulHigh);
  // A loop variable's increment stays as it is, or the old value would have to be kept too.
  if (is_associative && has_constant_operand(left, node.opcode) &&
      !(node.is(kAdd) && left->input(0)->is(kPhi))) {
    return binary(node.opcode, left->input(0), binary(node.opcode, left->input(1), constant));
  }
  switch (node.opcode) {
    case kSub:
      return binary(kAdd, left, unary(kNeg, node.type, constant));
    case kAdd:
    case kXor:
      return right == 0 ? left : nullptr;
    case kOr:
      if (right == -1) return constant;
      return right == 0 ? left : nullptr;
    case kMul:
      if (right == 0) return constant;
      [[fallthrough]];
    case kDiv:
      if (right == -1) return unary(kNeg, node.type, left);
      return right == 1 ? left : nullptr;
    case kRem:
      return right == 1 || right == -1 ? graph_.constant(node.type, 0) : nullptr;
    case kAnd:
      if (right == 0 || right == -1) return right == 0 ? constant : left;
      if (is_int && right > 0 && std::has_single_bit(static_cast<uint64_t>(right) + 1) &&
          range_of(left).is_within({0, constant->range.max})) {
        return left;
      }
      if (right == UINT32_MAX && is_widened_int(left)) {
        return unary(kZeroExtend, Type::kLong, left->input(0));
      }
      return nullptr;
    case kShl:
    case kShr:
    case kUshr:
    case kRotateLeft:
      return right % width_of(node.type) == 0 ? left : nullptr;
    default:
      return simplify_integers(node);
  }
}

Node* Emitter::simplify_integers(Node& node) {
  Node* left = node.input(0);
  Node* right = node.input(1);
  switch (node.opcode) {
    case kSub:
      if (left == right) return graph_.constant(node.type, 0);
      if (left->is_number(0)) return unary(kNeg, node.type, right);
      if (left->is(kAdd) && left->input(0) == right) return left->input(1);
      if (left->is(kAdd) && left->input(1) == right) return left->input(0);
      return nullptr;
    case kXor:
      return left == right ? graph_.constant(node.type, 0) : nullptr;
    case kOr:
      if (is_rotation(right, left)) std::swap(left, right);
      if (is_rotation(left, right)) return binary(kRotateLeft, left->input(0), left->input(1));
      [[fallthrough]];
    case kAnd:
      return left == right ? left : nullptr;
    case kMulHigh:  // The product of two ints fits in a long.
      if (!fits_in_int(left) || !fits_in_int(right)) return nullptr;
      return binary(kShr, binary(kMul, left, right), 63);
    case kMin:
    case kMax:
      if (is_known({kLessOrEqual, left, right})) return node.is(kMin) ? left : right;
      if (is_known({kGreaterOrEqual, left, right})) return node.is(kMin) ? right : left;
      return nullptr;
    case kShl:
    case kShr:
    case kUshr:
      // The count is masked anyway.
      if (has_constant_operand(right, kAnd) &&
          (right->input(1)->bits + 1) % width_of(node.type) == 0) {
        return binary(node.opcode, left, right->input(0));
      }
      return nullptr;
    default:
      return nullptr;
  }
}

Node* Emitter::simplify_conversion(Node& node) {
  Node* input = node.input(0);
  switch (node.opcode) {
    case kNeg:
    case kBitCast:
      return input->is(node.opcode) ? input->input(0) : nullptr;
    case kToByte:
      return range_of(input).is_within(ir::range_of(BasicType::kByte)) ? input : nullptr;
    case kToShort:
      return range_of(input).is_within(ir::range_of(BasicType::kShort)) ? input : nullptr;
    case kConvert:
      if (node.type == input->type) return input;
      if (node.type == Type::kFloat && input->type == Type::kDouble) return compute_as_float(input);
      if (node.type == Type::kInt && (is_widened_int(input) || input->is(kZeroExtend))) {
        return input->input(0);
      }
      return nullptr;
    default:
      return nullptr;
  }
}

Node* Emitter::simplify_choice(Node& node) {
  Test test = Test::of(node);
  if (std::optional<bool> holds = decide(test)) {
    return node.is(kTest) ? graph_.int_constant(*holds) : node.input(*holds ? 2 : 3);
  }
  if (node.is(kSelect) && is_type_test(test.condition)) return nullptr;  // It only compares.
  node.set_test(test);
  if (node.is(kTest)) return nullptr;
  Node* if_true = node.input(2);
  Node* if_false = node.input(3);
  if (if_true == if_false) return if_true;
  if (is_integral(node.type) && test.condition >= kLess && test.condition <= kLessOrEqual) {
    Test picks_left = if_true == test.left ? test : test.commuted();
    bool is_minimum = picks_left.condition == kLess || picks_left.condition == kLessOrEqual;
    if (if_true == picks_left.left && if_false == picks_left.right) {
      return binary(is_minimum ? kMin : kMax, if_true, if_false);
    }
  }
  if (node.type != Type::kInt) return nullptr;
  if (if_true->is_number(1) && if_false->is_number(0)) return this->test(test);
  if (if_true->is_number(0) && if_false->is_number(1)) return this->test(test.negated());
  return nullptr;
}

Node* Emitter::simplify_object_query(Node& node) {
  Node* object = node.input(0);
  if (node.is(kLoadClass)) {
    ReferenceInfo info = info_of(object);
    return info.is_exact ? graph_.class_constant(info.cls) : nullptr;
  }
  if (object->is(kNewArray)) return object->input(1);
  if (facts_ != nullptr && object->is(kObjectConstant) && object->info.cls->is_array()) {
    if (auto length = facts_->length_of(object->root)) return graph_.int_constant(*length);
  }
  return nullptr;
}

std::optional<Test> Emitter::simplify(Test test) {
  auto [condition, left, right] = test;
  if (is_type_test(condition)) return std::nullopt;
  if (left->is_constant() && !right->is_constant()) return test.commuted();

  if (left->type == Type::kDouble) return compare_as_floats(test);
  if (left->is(kRem)) {
    if (std::optional<Test> of_bits = compare_bits_of_remainder(test)) return of_bits;
  }

  // Comparing mirrors is comparing their classes.
  if (Node* cls = class_behind(left); cls != nullptr && !right->is_null()) {
    if (Node* other = class_behind(right)) return Test{condition, cls, other};
    Class* known = facts_ != nullptr && right->is(kObjectConstant)
                       ? facts_->mirrored_by(right->root)
                       : nullptr;
    if (known != nullptr) return Test{condition, cls, graph_.class_constant(known)};
  }
  if (is_widened_int(left) && condition <= kBelowOrEqual) {
    if (is_widened_int(right)) return Test{condition, left->input(0), right->input(0)};
    if (fits_in_int(right)) {
      return Test{condition, left->input(0), graph_.constant(Type::kInt, right->bits)};
    }
  }
  if (!is_integral(left->type) || !right->is(kConstant)) return std::nullopt;
  return simplify_against_constant(test);
}

}  // namespace bromo::ir
