// Finds the nodes that need no instruction, because their one user can compute them for free:
//
//   v1 = load v0 + 12;  v3 = add v2, v1      add r2, [r0 + 12]
//   v1 = shl v0, 2;     v3 = add v2, v1      lea r3, [r2 + r0 * 4]
//   v1 = neg v0;        v2 = and v0, v1      blsi r2, r0
//   v2 = and v0, v1;    branch equal v2, 0   test r0, r1
#pragma once

#include <cstdint>
#include <vector>

#include "compiler/ir/graph.h"

namespace bromo {

// By node. Swaps the inputs of some users, so that a folded load, shift or mask is the second.
std::vector<bool> find_foldable_nodes(ir::Graph& graph);

bool is_load(const ir::Node& node);
bool has_folded_load(const ir::Node& user, const std::vector<bool>& is_folded);

// base + (index << scale) + displacement, with a constant index worked in.
struct AddressParts {
  const ir::Node* base;
  const ir::Node* index = nullptr;
  int scale = 0;
  int32_t displacement = 0;
};

// Of a node with an address, or of kArrayLength.
AddressParts address_parts(const ir::Node& access);

}  // namespace bromo
