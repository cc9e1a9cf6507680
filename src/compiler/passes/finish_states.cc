// A monitor that is really held is on the thread's lock stack, where deoptimisation leaves it. So a
// finished state names only the objects whose locking was removed.
#include "compiler/ir/uses.h"
#include "compiler/passes/passes.h"

namespace bromo::ir {

bool finish_states(Graph& graph) {
  uint32_t mark = graph.new_mark();
  for_each_node(graph, [&](const Node* node) {
    for (FrameState* state = node->state; state != nullptr && state->visit_mark != mark;
         state = state->caller) {
      state->visit_mark = mark;
      for (Node*& lock : state->locks()) {
        if (lock != nullptr && !lock->is(Opcode::kVirtualObject)) lock = nullptr;
      }
    }
  });
  return true;
}

}  // namespace bromo::ir
