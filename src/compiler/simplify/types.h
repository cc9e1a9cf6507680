// The lattices of what can be known of a value: ranges of ints, and classes of references.
#pragma once

#include <optional>

#include "compiler/ir/graph.h"

namespace bromo::ir {

inline constexpr IntRange kNonNegative{0, INT32_MAX};
inline constexpr IntRange kZeroOrOne{0, 1};

IntRange range_of(BasicType type);
// A node, in no block yet, that cuts an int down to a boolean, byte, char or short.
Node* new_narrowing(Graph& graph, BasicType type, Node* value);

// What holds if either does.
IntRange either(IntRange a, IntRange b);
ReferenceInfo either(ReferenceInfo a, ReferenceInfo b);
// What holds if both do. If that is impossible, the code cannot run and any answer will do.
IntRange both(IntRange a, IntRange b);
ReferenceInfo both(ReferenceInfo a, ReferenceInfo b);

// The values of an int operation whose first two inputs are within these.
IntRange range_of_result(const Node& node, IntRange left, IntRange right);

// Null, or an instance of `cls` or a subclass.
ReferenceInfo instance_of(Class* cls);
// Whether an object that is not null is an instance of `cls`, if that follows from `info`.
std::optional<bool> is_instance(ReferenceInfo info, const Class& cls);

inline bool is_allocation(const Node* node) {
  return node->is(Opcode::kNew) || node->is(Opcode::kNewArray);
}
// Whether it follows from where two references come from that they differ.
bool are_different_objects(const Node* a, const Node* b);

}  // namespace bromo::ir
