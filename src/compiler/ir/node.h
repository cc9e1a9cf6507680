// The values and operations of the IR, and the interpreter states that they can fall back to.
#pragma once

#include <cstdint>
#include <span>

#include "base/arena.h"
#include "base/low_memory.h"
#include "classfile/types.h"
#include "compiler/helpers.h"
#include "compiler/ir/opcode.h"
#include "model/profile.h"

namespace bromo {
class Object;
struct Class;
struct Field;
struct Method;
}  // namespace bromo

namespace bromo::ir {

struct Block;
struct Kernel;
struct Node;

constexpr Type type_of(BasicType type) {
  switch (type) {
    case BasicType::kLong:
      return Type::kLong;
    case BasicType::kFloat:
      return Type::kFloat;
    case BasicType::kDouble:
      return Type::kDouble;
    case BasicType::kReference:
      return Type::kReference;
    case BasicType::kVoid:
      return Type::kVoid;
    default:
      return Type::kInt;
  }
}

// A place in memory: base + (index << scale) + offset. The base is a reference, a long or a class.
// The index is optional, and is a long or an int that is not negative.
struct Access {
  enum Flag : uint8_t {
    kUncompressed = 1 << 0,  // A reference outside the heap: 64 bits, and no barrier.
    kNoBarrier = 1 << 1,     // A reference store that the collector need not hear of.
    kReferent = 1 << 2,      // A load that makes Reference.referent strongly reachable.
    kImmutable = 1 << 3,     // Always gives the same value.
    kOrdered = 1 << 4,       // Volatile or the like: never dropped, and nothing moves past it.
  };
  // Accesses of different kinds never overlap, except that kRaw may overlap anything.
  enum class Kind : uint8_t { kField, kElement, kRaw };

  bool has(Flag flag) const { return (flags & flag) != 0; }

  int32_t offset;
  BasicType type;  // A boolean is loaded and stored as an unsigned byte.
  uint8_t scale;
  Kind kind;
  uint8_t flags;
};

struct Trap {
  TrapReason reason;
  // Compiling again would give the same trap, so the code is not to be invalidated.
  bool is_permanent;
  // The frame state is right only once the test has failed, so a stress mode must not take it.
  bool needs_failure;
};

struct SwitchTable {
  struct Case {
    int32_t key;
    uint32_t successor;  // An index into Block::successors. Successor 0 is the default.
  };
  std::span<Case> cases;           // In the order of their keys.
  std::span<float> probabilities;  // By successor.
};

// What is known of a reference wherever it is used.
struct ReferenceInfo {
  bool operator==(const ReferenceInfo&) const = default;

  Low<Class> cls;  // Unless it is null, it is an instance of this. Null if nothing is known.
  bool is_exact = false;
  bool is_non_null = false;
};

// The values that an int can have.
struct IntRange {
  bool operator==(const IntRange&) const = default;
  bool is_within(IntRange other) const { return min >= other.min && max <= other.max; }

  int32_t min = INT32_MIN;
  int32_t max = INT32_MAX;
};

// An object whose allocation was removed, and that deoptimisation must make after all.
struct VirtualObject {
  struct Field {
    uint32_t offset;
    BasicType type;
    Node* value;  // May be another virtual object, or this one.
  };

  Node* identity;  // The kVirtualObject that stands for it.
  Class* cls;
  int32_t length;           // Of an array. 1 for a box from `valueOf`, which may be a cached one.
  std::span<Field> fields;  // Or elements. The rest are zero.
};

// The interpreter frames that stand for one point in compiled code. Nodes may share one.
struct FrameState {
  enum class Resume : uint8_t {
    kReexecute,  // Runs the instruction at `bci`, whose operands are on the stack.
    kAfterCall,  // The invoke at `bci` has popped its arguments, and will push the call's result.
  };

  // By JVM slot. Null is a dead slot, or the second of a long or double.
  std::span<Node*> locals() const { return values.first(local_count); }
  std::span<Node*> stack() const {
    return values.subspan(local_count, values.size() - local_count - lock_count);
  }
  // The monitors that the frame holds, oldest first, a synchronized method's own included. In a
  // finished graph, null is one that is on the thread's lock stack, and a value is an object whose
  // locking was removed, which deoptimisation must lock and put at that place in the lock stack.
  std::span<Node*> locks() const { return values.last(lock_count); }

  Method* method;
  FrameState* caller;  // Where `method` was inlined, which is always kAfterCall. Or null.
  std::span<Node*> values;
  std::span<VirtualObject> objects;  // Only the innermost state has them, for all its callers too.
  Bci bci;
  uint16_t local_count;
  uint16_t lock_count;
  Resume resume;
  uint32_t visit_mark;  // For passes. See Graph::new_mark.
};

// Visits each value that deoptimisation needs, as a Node*&, callers and virtual objects included.
template <typename Visit>
void for_each_value(FrameState& innermost, Visit visit) {
  for (FrameState* state = &innermost; state != nullptr; state = state->caller) {
    for (Node*& value : state->values) {
      if (value != nullptr) visit(value);
    }
  }
  for (VirtualObject& object : innermost.objects) {
    for (VirtualObject::Field& field : object.fields) visit(field.value);
  }
}

// What a branch, guard, test or select asks.
struct Test {
  static Test of(const Node& node);
  Test negated() const;
  Test commuted() const { return {commute(condition), right, left}; }

  Condition condition;
  Node* left;
  Node* right;
};

struct Node {
  Node* input(size_t index) const { return inputs[index]; }
  bool is(Opcode other) const { return opcode == other; }
  bool has(Effects effects) const { return has_effects(opcode, effects); }
  bool is_constant() const { return opcode <= Opcode::kClassConstant; }
  bool is_null() const { return is(Opcode::kConstant) && type == Type::kReference; }
  bool is_number(int64_t value) const { return is(Opcode::kConstant) && bits == value; }

  void set_test(Test test) {
    condition = test.condition;
    inputs[0] = test.left;
    inputs[1] = test.right;
  }

  // Of a node with an address, which is its last one or two inputs.
  uint32_t base_position() const {
    if (is(Opcode::kLoad)) return 0;
    return is(Opcode::kCompareAndSet) || is(Opcode::kCompareAndExchange) ? 2 : 1;
  }
  Node* base() const { return inputs[base_position()]; }
  Node* index() const { return inputs.size() > base_position() + 1 ? inputs.back() : nullptr; }

  Opcode opcode;
  Type type;
  Condition condition;  // Of a test.
  uint32_t id;          // Below Graph::node_count, for side tables.
  ArenaVector<Node*> inputs;
  union {
    int64_t bits;
    Object** root;
    Class* cls;
    Method* method;
    Helper helper;
    const Kernel* kernel;
    Access access;
    Trap trap;
    uint32_t* cell;     // In a Profile.
    float probability;  // That the test holds.
    SwitchTable* table;
  };
  FrameState* state;
  Block* block;
  ReferenceInfo info;
  IntRange range;
  Low<Field> field;  // Of an access of Kind::kField.
  // Set by a pass that drops the node in favour of another. Null between passes.
  Node* replacement;
};

inline Test Test::of(const Node& node) { return {node.condition, node.input(0), node.input(1)}; }
inline Test Test::negated() const { return {negate(condition, left->type), left, right}; }

// The node that stands for `node` once pending replacements are made.
inline Node* resolve(Node* node) {
  while (node->replacement != nullptr) node = node->replacement;
  return node;
}

}  // namespace bromo::ir
