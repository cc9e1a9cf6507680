// Conditional elimination: what the tests that dominate a place say about values there.
//
//   guard below i, length      From here on, i is not negative,
//   branch less i, length      so this is always taken.
#pragma once

#include <optional>

#include "compiler/simplify/dominator_path.h"

namespace bromo::ir {

class Knowledge {
 public:
  Knowledge(Arena& arena, const DominatorPath& path) : arena_(arena), path_(path) {}

  // The test holds in the rest of the current block, and in the blocks that it dominates.
  void learn(Test test);
  std::optional<bool> decide(Test test) const;

  IntRange range_of(const Node* value) const;
  ReferenceInfo info_of(const Node* value) const;

 private:
  // A test that holds for a value, and all that is known of the value as a result.
  struct Relation {
    Block* block;
    Node* other;
    Condition condition;
    IntRange range;
    ReferenceInfo info;
    Relation* earlier;
  };

  template <typename Predicate>
  const Relation* find(const Node* value, Predicate predicate) const;
  void relate(Node* value, Condition condition, Node* other);
  bool was_learnt(Test test) const;
  IntRange narrowed(IntRange range, Condition condition, const Node* other) const;
  ReferenceInfo narrowed(ReferenceInfo info, Condition condition, const Node* other) const;

  std::optional<bool> decide_integers(Test test) const;
  std::optional<bool> are_same_object(Node* left, Node* right) const;
  std::optional<bool> decide_type(Test test) const;
  bool is_below_by_construction(Node* index, Node* length) const;

  Arena& arena_;
  const DominatorPath& path_;
  ArenaVector<Relation*> latest_;  // By Node::id.
};

}  // namespace bromo::ir
