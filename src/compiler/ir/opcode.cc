#include "compiler/ir/opcode.h"

namespace bromo::ir {
namespace {

constexpr int kSignedToUnsigned = to_number(Condition::kBelow) - to_number(Condition::kLess);

bool is_ordering(Condition condition) {
  return condition >= Condition::kLess && condition <= Condition::kBelowOrEqual;
}

}  // namespace

Condition negate(Condition condition, Type operands) {
  int negated = to_number(condition) ^ 1;
  if (is_floating(operands) && is_ordering(condition)) {
    negated += condition < Condition::kBelow ? kSignedToUnsigned : -kSignedToUnsigned;
  }
  return static_cast<Condition>(negated);
}

Condition commute(Condition condition) {
  if (!is_ordering(condition)) return condition;
  int distance = to_number(condition) - to_number(Condition::kLess);
  return static_cast<Condition>(to_number(Condition::kLess) + (distance ^ 2));
}

std::string_view name_of(Condition condition) {
  static constexpr char kNames[][20] = {
      "equal",       "not_equal",       "less",           "greater_or_equal",
      "greater",     "less_or_equal",   "below",          "above_or_equal",
      "above",       "below_or_equal",  "no_common_bits", "common_bits",
      "instance_of", "not_instance_of", "castable",       "not_castable",
      "subtype",     "not_subtype"};
  static_assert(std::size(kNames) == to_number(Condition::kNotSubtype) + 1);
  return kNames[to_number(condition)];
}

std::string_view name_of(Type type) {
  static constexpr char kNames[][8] = {"int", "long", "float", "double", "ref", "void"};
  return kNames[to_number(type)];
}

}  // namespace bromo::ir
