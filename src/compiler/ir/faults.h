// Which accesses can meet a bus error, as those to a mapped file do once it is truncated.
#pragma once

#include "compiler/ir/node.h"

namespace bromo::ir {

inline bool may_reach_mapped_file(const Node& node) {
  if (!has_address(node.opcode) || node.access.kind != Access::Kind::kRaw) return false;
  const Node& base = *node.base();
  if (base.type == Type::kReference) return !base.info.is_non_null;
  return base.type == Type::kLong && !base.is(Opcode::kCurrentThread);
}

}  // namespace bromo::ir
