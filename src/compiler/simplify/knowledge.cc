#include "compiler/simplify/knowledge.h"

#include "compiler/simplify/folding.h"
#include "compiler/simplify/types.h"
#include "model/class.h"

namespace bromo::ir {
namespace {

using enum Condition;

// Keeps a query cheap when one value is tested very often.
constexpr int kMaxRelationsSearched = 32;

// A set of the ways in which two integers can compare.
using Outcomes = uint8_t;
constexpr Outcomes kIsLess = 1, kIsEqual = 2, kIsGreater = 4, kAnyOutcome = 7;

bool is_unsigned(Condition condition) { return condition >= kBelow && condition <= kBelowOrEqual; }

Outcomes outcomes_of(Condition condition) {
  constexpr Outcomes kOutcomes[] = {
      kIsEqual, kIsLess | kIsGreater,                                    // Equal, not equal.
      kIsLess,  kIsEqual | kIsGreater, kIsGreater, kIsLess | kIsEqual,   // Signed.
      kIsLess,  kIsEqual | kIsGreater, kIsGreater, kIsLess | kIsEqual};  // Unsigned.
  return condition <= kBelowOrEqual ? kOutcomes[to_number(condition)] : kAnyOutcome;
}

Outcomes signed_outcomes(IntRange a, IntRange b) {
  return (a.min < b.max ? kIsLess : 0) | (a.max > b.min ? kIsGreater : 0) |
         (a.min <= b.max && b.min <= a.max ? kIsEqual : 0);
}

std::optional<bool> negated(std::optional<bool> answer) {
  return answer ? std::optional(!*answer) : std::nullopt;
}

}  // namespace

template <typename Predicate>
const Knowledge::Relation* Knowledge::find(const Node* value, Predicate predicate) const {
  const Relation* relation = value->id < latest_.size() ? latest_[value->id] : nullptr;
  for (int i = 0; relation != nullptr && i < kMaxRelationsSearched; i++) {
    if (path_.contains(relation->block) && predicate(*relation)) return relation;
    relation = relation->earlier;
  }
  return nullptr;
}

IntRange Knowledge::range_of(const Node* value) const {
  const Relation* relation = find(value, [](const Relation&) { return true; });
  return relation == nullptr ? value->range : relation->range;
}

ReferenceInfo Knowledge::info_of(const Node* value) const {
  const Relation* relation = find(value, [](const Relation&) { return true; });
  return relation == nullptr ? value->info : relation->info;
}

bool Knowledge::was_learnt(Test test) const {
  return nullptr != find(test.left, [&](const Relation& relation) {
           return relation.other == test.right && relation.condition == test.condition;
         });
}

IntRange Knowledge::narrowed(IntRange range, Condition condition, const Node* other) const {
  IntRange bound = range_of(other);
  if (is_unsigned(condition)) {
    if (bound.min < 0) return range;
    if (condition == kBelow || condition == kBelowOrEqual) range = both(range, kNonNegative);
    if (range.min < 0) return range;
  }
  Outcomes outcomes = outcomes_of(condition);
  if (condition == kNotEqual) {
    if (bound.min != bound.max) return range;
    if (bound.min == range.min) outcomes = kIsGreater;
    if (bound.min == range.max) outcomes = kIsLess;
  }
  int strictness = (outcomes & kIsEqual) == 0 ? 1 : 0;
  if ((outcomes & kIsGreater) == 0 && bound.max > INT32_MIN) {
    range = both(range, {INT32_MIN, bound.max - strictness});
  }
  if ((outcomes & kIsLess) == 0 && bound.min < INT32_MAX) {
    range = both(range, {bound.min + strictness, INT32_MAX});
  }
  return range;
}

ReferenceInfo Knowledge::narrowed(ReferenceInfo info, Condition condition,
                                  const Node* other) const {
  if (other->is(Opcode::kClassConstant)) {
    if (condition == kEqual) return {other->cls, true, true};
    if (condition == kInstanceOf || condition == kCastable) {
      info = both(info, instance_of(other->cls));
    }
  }
  info.is_non_null |= condition == kInstanceOf || condition == kNotCastable ||
                      (condition == kNotEqual && other->is_null());
  return info;
}

void Knowledge::relate(Node* value, Condition condition, Node* other) {
  if (value->is_constant()) return;
  Relation relation{path_.current(), other, condition};
  if (value->type == Type::kInt && !is_type_test(condition)) {
    relation.range = narrowed(range_of(value), condition, other);
  } else if (value->type == Type::kReference) {
    relation.info = narrowed(info_of(value), condition, other);
  }
  if (value->id >= latest_.size()) latest_.resize(arena_, value->id + 1);
  relation.earlier = latest_[value->id];
  latest_[value->id] = arena_.make<Relation>(relation);
}

void Knowledge::learn(Test test) {
  auto [condition, left, right] = test;
  relate(left, condition, right);
  if (!is_type_test(condition)) relate(right, commute(condition), left);
  if (condition == kEqual && left->is(Opcode::kLoadClass) && right->is(Opcode::kClassConstant)) {
    relate(left->input(0), kEqual, right);
  }
  if (condition == kSubtype && left->is(Opcode::kLoadClass))
    relate(left->input(0), kInstanceOf, right);
}

// `hash & (length - 1)`, `hash % length` and `length - 1`.
bool Knowledge::is_below_by_construction(Node* index, Node* length) const {
  int32_t least_length = range_of(length).min;
  if (least_length <= 0) return false;
  auto is_last_index = [&](const Node* node) {
    return node->is(Opcode::kAdd) && node->input(0) == length &&
           node->input(1)->is(Opcode::kConstant) && node->input(1)->bits < 0 &&
           node->input(1)->bits >= -least_length;
  };
  if (index->is(Opcode::kAnd)) return std::ranges::any_of(index->inputs, is_last_index);
  if (index->is(Opcode::kRem)) return index->input(1) == length && range_of(index).min >= 0;
  return is_last_index(index);
}

std::optional<bool> Knowledge::decide_integers(Test test) const {
  auto [condition, left, right] = test;
  IntRange a = range_of(left);
  IntRange b = range_of(right);
  bool is_int = left->type == Type::kInt;
  bool does_sign_matter = !is_int || a.min < 0 || b.min < 0;
  auto is_comparable = [&](Condition other) {
    return !does_sign_matter || is_unsigned(other) == is_unsigned(condition) ||
           other <= kNotEqual || condition <= kNotEqual;
  };

  Outcomes possible = left == right ? kIsEqual : kAnyOutcome;
  if (is_int && is_comparable(kLess)) possible &= signed_outcomes(a, b);
  if (is_int && is_unsigned(condition) && is_below_by_construction(left, right)) possible = kIsLess;
  find(left, [&](const Relation& relation) {
    if (relation.other != right || !is_comparable(relation.condition)) return false;
    // Whether two values are equal does not depend on sign, but which is the less does.
    Outcomes outcomes = outcomes_of(relation.condition);
    if (condition <= kNotEqual && outcomes != kIsEqual) outcomes |= kIsLess | kIsGreater;
    possible &= outcomes;
    return false;
  });
  if ((possible & ~outcomes_of(condition)) == 0) return true;
  if ((possible & outcomes_of(condition)) == 0) return false;
  return std::nullopt;
}

std::optional<bool> Knowledge::are_same_object(Node* left, Node* right) const {
  if (left == right) return true;
  if (right->is_null() && info_of(left).is_non_null) return false;
  if (are_different_objects(left, right)) return false;
  return std::nullopt;
}

std::optional<bool> Knowledge::decide_type(Test test) const {
  auto [condition, value, cls] = test;
  if (condition == kSubtype) return value == cls ? std::optional(true) : std::nullopt;
  if (value->is_null()) return condition == kCastable;
  ReferenceInfo info = info_of(value);
  std::optional<bool> matches;
  if (cls->is(Opcode::kClassConstant)) matches = is_instance(info, *cls->cls);
  if (was_learnt({kInstanceOf, value, cls}) || was_learnt({kCastable, value, cls})) matches = true;
  if (info.is_non_null || matches == (condition == kCastable)) return matches;
  return std::nullopt;
}

std::optional<bool> Knowledge::decide(Test test) const {
  if (test.left->is_constant() && test.right->is_constant()) {
    if (std::optional<bool> answer = evaluate(test)) return answer;
  }
  if (is_integral(test.left->type) && test.condition <= kBelowOrEqual) return decide_integers(test);
  if (was_learnt(test)) return true;
  if (was_learnt(test.negated())) return false;
  switch (test.condition) {
    case kEqual:
      if (test.left->type != Type::kReference) return std::nullopt;
      return are_same_object(test.left, test.right);
    case kNotEqual:
      if (test.left->type != Type::kReference) return std::nullopt;
      return negated(are_same_object(test.left, test.right));
    case kInstanceOf:
    case kCastable:
    case kSubtype:
      return decide_type(test);
    case kNotInstanceOf:
    case kNotCastable:
    case kNotSubtype:
      return negated(decide_type(test.negated()));
    default:
      return std::nullopt;
  }
}

}  // namespace bromo::ir
