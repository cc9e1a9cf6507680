#include "compiler/passes/loops/loop_entry.h"

#include "compiler/compilation.h"
#include "compiler/ir/renamer.h"

namespace bromo::ir {
namespace {

FrameState* header_state(const Loop& loop) {
  const Node* first = loop.header->nodes.front();
  return first->is(Opcode::kPoll) ? first->state : nullptr;
}

}  // namespace

bool may_speculate(const Loop& loop, TrapReason reason) {
  const FrameState* state = header_state(loop);
  return state != nullptr &&
         (state->method == nullptr || !has_trapped(*state->method, state->bci, reason));
}

FrameState* state_at_entry(Graph& graph, const Loop& loop) {
  auto at_entry = [&](Node* value) {
    return value->block == loop.header ? value->input(0) : value;
  };
  return Renamer(graph, at_entry).renamed(header_state(loop));
}

Node* BeforeLoop::add(Opcode opcode, Type type, std::initializer_list<Node*> inputs) {
  return add(graph_.new_node(opcode, type, inputs));
}

Node* BeforeLoop::binary(Opcode opcode, Node* left, Node* right) {
  return add(opcode, left->type, {left, right});
}

Node* BeforeLoop::binary(Opcode opcode, Node* left, int64_t right) {
  return binary(opcode, left, graph_.constant(left->type, right));
}

Node* BeforeLoop::convert(Type type, Node* value) {
  return value->type == type ? value : add(Opcode::kConvert, type, {value});
}

void BeforeLoop::require(Test test, TrapReason reason) {
  add_guard(graph_.new_test(Opcode::kGuard, Type::kVoid, test), reason);
}

void BeforeLoop::add_guard(Node* guard, TrapReason reason) {
  if (state_ == nullptr) state_ = state_at_entry(graph_, loop_);
  guard->trap = {reason};
  guard->state = state_;
  add(guard);
}

void enter_loop_from(Graph& graph, Block* preheader, Block* header) {
  graph.append(preheader, graph.new_node(Opcode::kJump, Type::kVoid));
  preheader->successors.push_back(graph.arena(), header);
  header->predecessors.front() = preheader;
}

void replace_jump(Graph& graph, Block* preheader, Test test, float probability) {
  preheader->nodes.pop_back();
  preheader->successors.clear();
  Node* branch = graph.append(preheader, graph.new_test(Opcode::kBranch, Type::kVoid, test));
  branch->probability = probability;
}

Block* add_outer_header(Graph& graph, const Loop& loop) {
  Block* outer = graph.new_block();
  Block* before = loop.preheader();
  before->successors.clear();
  graph.add_edge(before, outer);
  enter_loop_from(graph, outer, loop.header);
  for (Node* phi : loop.header->phis) {
    Node* start = graph.clone(*phi);
    start->inputs.truncate(1);
    start->inputs.push_back(graph.arena(), phi);
    start->block = outer;
    outer->phis.push_back(graph.arena(), start);
    phi->inputs.front() = start;
  }
  return outer;
}

}  // namespace bromo::ir
