// Puts a call before each access to a field or an element, which ends the VM unless the object has
// that place. It follows every pass that moves accesses or removes their checks.
#include <utility>

#include "compiler/passes/passes.h"
#include "runtime/compiled/access_verifier.h"

namespace bromo::ir {
namespace {

Node* new_leaf(Graph& graph, Helper helper, std::initializer_list<Node*> arguments) {
  Node* call = graph.new_node(Opcode::kCallLeaf, Type::kVoid, arguments);
  call->helper = helper;
  return call;
}

// Null if there is nothing to check against.
Node* new_check(Graph& graph, const Node& node) {
  if (!has_address(node.opcode)) return nullptr;
  if (node.access.kind == Access::Kind::kElement) {
    return new_leaf(
        graph, BROMO_HELPER(runtime::verify_element_access),
        {node.base(), node.index() == nullptr ? graph.int_constant(0) : node.index(),
         graph.int_constant(node.access.offset), graph.int_constant(to_number(node.access.type))});
  }
  if (node.field == nullptr || node.field->flags.is_static()) return nullptr;
  return new_leaf(graph, BROMO_HELPER(runtime::verify_field_access),
                  {node.base(), graph.class_constant(node.field->holder)});
}

}  // namespace

bool verify_accesses(Graph& graph) {
  for (Block* block : graph.blocks) {
    for (Node* node : std::exchange(block->nodes, {})) {
      if (Node* check = new_check(graph, *node)) graph.append(block, check);
      graph.append(block, node);
    }
  }
  return true;
}

}  // namespace bromo::ir
