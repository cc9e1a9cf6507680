// Value numbering: after `a = x + y; b = x + y`, users of b use a, provided that a dominates b.
// Paper: Briggs, Cooper and Simpson, "Value Numbering" (1997), the dominator-based variant.
#pragma once

#include "compiler/simplify/dominator_path.h"

namespace bromo::ir {

class ValueTable {
 public:
  ValueTable(Arena& arena, const DominatorPath& path) : arena_(arena), path_(path) {}

  // An equal node that is available here. Otherwise the pure `node`, which must then be appended.
  Node* find_or_add(Node* node);

 private:
  Node*& slot_for(const Node& node);
  void grow();

  Arena& arena_;
  const DominatorPath& path_;
  std::span<Node*> slots_;
  uint32_t count_ = 0;
};

}  // namespace bromo::ir
