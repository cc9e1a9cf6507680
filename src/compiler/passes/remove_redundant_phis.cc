// A phi whose inputs are all one value, or the phi itself, is that value. In a reducible graph,
// removing such phis until none is left gives minimal SSA form.
// Paper: Braun and others, "Simple and Efficient Construction of SSA Form" (2013).
#include "compiler/ir/uses.h"
#include "compiler/passes/passes.h"

namespace bromo::ir {
namespace {

Node* only_input(const Node* phi) {
  Node* only = nullptr;
  for (Node* input : phi->inputs) {
    input = resolve(input);
    if (input == phi || input == only) continue;
    if (only != nullptr) return nullptr;
    only = input;
  }
  return only;
}

bool replace_some(const Graph& graph) {
  bool has_changed = false;
  for (const Block* block : graph.blocks) {
    for (Node* phi : block->phis) {
      if (phi->replacement != nullptr) continue;
      phi->replacement = only_input(phi);
      has_changed |= phi->replacement != nullptr;
    }
  }
  return has_changed;
}

}  // namespace

bool remove_redundant_phis(Graph& graph) {
  if (!replace_some(graph)) return false;
  while (replace_some(graph)) {
  }
  apply_replacements(graph);
  return true;
}

}  // namespace bromo::ir
