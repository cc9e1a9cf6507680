#include "compiler/simplify/types.h"

#include <algorithm>
#include <bit>

#include "model/class.h"

namespace bromo::ir {
namespace {

constexpr int kIntShiftMask = 31;

// Everything, if the operation may have overflowed.
IntRange exactly(int64_t min, int64_t max) {
  if (min < INT32_MIN || max > INT32_MAX) return {};
  return {static_cast<int32_t>(min), static_cast<int32_t>(max)};
}

IntRange product(IntRange a, int64_t low, int64_t high) {
  auto [min, max] = std::minmax({a.min * low, a.min * high, a.max * low, a.max * high});
  return exactly(min, max);
}

IntRange conjunction(IntRange a, IntRange b) {
  if (a.min < 0 && b.min < 0) return {};
  return {0, std::min(a.min < 0 ? INT32_MAX : a.max, b.min < 0 ? INT32_MAX : b.max)};
}

IntRange disjunction(IntRange a, IntRange b) {
  if (a.min < 0 || b.min < 0) return {};
  return exactly(0, (int64_t{1} << std::bit_width(static_cast<uint32_t>(a.max | b.max))) - 1);
}

IntRange shifted(Opcode opcode, IntRange value, IntRange count) {
  if (count.min != count.max) {
    return opcode != Opcode::kShl && value.min >= 0 ? IntRange{0, value.max} : IntRange{};
  }
  int distance = count.min & kIntShiftMask;
  if (opcode == Opcode::kShl) return product(value, int64_t{1} << distance, int64_t{1} << distance);
  if (opcode == Opcode::kShr || value.min >= 0) {
    return {value.min >> distance, value.max >> distance};
  }
  return exactly(0, UINT32_MAX >> distance);
}

IntRange remainder(IntRange dividend, IntRange divisor) {
  int64_t largest = std::max({-int64_t{divisor.min}, int64_t{divisor.max}, int64_t{1}}) - 1;
  return exactly(dividend.min < 0 ? -largest : 0, largest);
}

bool is_leaf(const Class& cls) {
  if (cls.is_array()) return cls.component->is_primitive() || is_leaf(*cls.component);
  return cls.flags.is_final();
}

bool is_class_type(const Class& cls) {
  return cls.is_array() ? is_class_type(*cls.component) : !cls.is_interface();
}

}  // namespace

IntRange range_of(BasicType type) {
  switch (type) {
    case BasicType::kBoolean:
      return kZeroOrOne;
    case BasicType::kByte:
      return {INT8_MIN, INT8_MAX};
    case BasicType::kChar:
      return {0, UINT16_MAX};
    case BasicType::kShort:
      return {INT16_MIN, INT16_MAX};
    default:
      return {};
  }
}

Node* new_narrowing(Graph& graph, BasicType type, Node* value) {
  if (type == BasicType::kByte) return graph.new_node(Opcode::kToByte, Type::kInt, {value});
  if (type == BasicType::kShort) return graph.new_node(Opcode::kToShort, Type::kInt, {value});
  return graph.new_node(Opcode::kAnd, Type::kInt, {value, graph.int_constant(range_of(type).max)});
}

IntRange either(IntRange a, IntRange b) { return {std::min(a.min, b.min), std::max(a.max, b.max)}; }

IntRange both(IntRange a, IntRange b) {
  IntRange result{std::max(a.min, b.min), std::min(a.max, b.max)};
  return result.min <= result.max ? result : a;
}

ReferenceInfo either(ReferenceInfo a, ReferenceInfo b) {
  Class* cls = b.cls == nullptr ? nullptr : a.cls.get();
  while (cls != nullptr && !b.cls->is_subtype_of(*cls)) cls = cls->super;
  return {cls, a.is_exact && b.is_exact && a.cls == b.cls, a.is_non_null && b.is_non_null};
}

ReferenceInfo both(ReferenceInfo a, ReferenceInfo b) {
  bool is_b_better = !a.is_exact && b.cls != nullptr &&
                     (a.cls == nullptr || b.is_exact || b.cls->is_subtype_of(*a.cls) ||
                      (a.cls->is_interface() && b.cls->super != nullptr && is_class_type(*b.cls)));
  ReferenceInfo result = is_b_better ? b : a;
  result.is_non_null = a.is_non_null || b.is_non_null;
  return result;
}

IntRange range_of_result(const Node& node, IntRange left, IntRange right) {
  using enum Opcode;
  switch (node.opcode) {
    case kAdd:
      return exactly(int64_t{left.min} + right.min, int64_t{left.max} + right.max);
    case kSub:
      return exactly(int64_t{left.min} - right.max, int64_t{left.max} - right.min);
    case kMul:
      return product(left, right.min, right.max);
    case kNeg:
      return product(left, -1, -1);
    case kDiv:
      if (right.min <= 0) return {};
      return {std::min(left.min / right.min, 0), std::max(left.max / right.min, 0)};
    case kRem:
      return remainder(left, right);
    case kAnd:
      return conjunction(left, right);
    case kOr:
    case kXor:
      return disjunction(left, right);
    case kShl:
    case kShr:
    case kUshr:
      return shifted(node.opcode, left, right);
    case kMin:
      return {std::min(left.min, right.min), std::min(left.max, right.max)};
    case kMax:
      return {std::max(left.min, right.min), std::max(left.max, right.max)};
    case kBitCount:
    case kLeadingZeros:
    case kTrailingZeros:
      return {0, 64};
    case kToByte:
      return range_of(BasicType::kByte);
    case kToShort:
      return range_of(BasicType::kShort);
    case kCompare:
      return {-1, 1};
    case kTest:
      return kZeroOrOne;
    case kSelect:
      return either(node.input(2)->range, node.input(3)->range);
    case kArrayLength:
      return {0, Array::kMaxLength};
    default:
      return {};
  }
}

ReferenceInfo instance_of(Class* cls) { return {cls, cls != nullptr && is_leaf(*cls), false}; }

std::optional<bool> is_instance(ReferenceInfo info, const Class& cls) {
  if (cls.super == nullptr && !cls.is_interface() && !cls.is_primitive()) return true;
  if (info.cls == nullptr) return std::nullopt;
  if (info.cls->is_subtype_of(cls)) return true;
  if (info.is_exact) return false;
  if (is_class_type(cls) && is_class_type(*info.cls) && !cls.is_subtype_of(*info.cls)) return false;
  return std::nullopt;
}

bool are_different_objects(const Node* a, const Node* b) {
  auto is_distinct = [](const Node* node) { return is_allocation(node) || node->is_constant(); };
  if (is_allocation(b)) std::swap(a, b);
  return a != b && is_distinct(a) &&
         (is_distinct(b) || (is_allocation(a) && b->is(Opcode::kParameter)));
}

}  // namespace bromo::ir
