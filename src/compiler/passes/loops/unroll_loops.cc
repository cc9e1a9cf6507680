// Runs a short counted loop several iterations at a time, so that fewer of its instructions count
// and branch. The original stays behind it, for the iterations that are left over.
//
//   for (; i < n; i++) f(i);    =>    for (; i < n - 3; i += 4) { f(i); f(i + 1); ... }
//                                     for (; i < n; i++) f(i);
//
// It takes loops whose header holds only the test, and whose body is one block with no call.
#include "compiler/ir/control_flow.h"
#include "compiler/passes/loops/loop_entry.h"
#include "compiler/passes/loops/loops.h"
#include "compiler/passes/passes.h"

namespace bromo::ir {
namespace {

using enum Opcode;

constexpr uint32_t kMaxUnrolledSize = 64;
constexpr uint32_t kMaxCopies = 8;
constexpr float kLeastRoundsPerEntry = 3;
constexpr int64_t kMaxStride = 1024;
// Code that runs less than this for each call is not worth making larger.
constexpr float kLeastFrequency = 8;

bool can_be_copied(const Node* node) { return node->state == nullptr && !node->has(kCalls); }

// Less than 2 if the loop is to be left alone.
uint32_t choose_copies(const Loop& loop, const CountedLoop& counted) {
  if (loop.blocks.size() != 2 || loop.header->nodes.size() != 1) return 0;
  if (counted.tests_next_value || counted.condition == Condition::kNotEqual) return 0;
  if (!counted.stride->is(kConstant) || std::abs(counted.stride->bits) > kMaxStride) return 0;
  const ArenaVector<Node*>& body = loop.blocks.back()->nodes;
  if (loop.header->frequency < kLeastFrequency || !std::ranges::all_of(body, can_be_copied)) {
    return 0;
  }
  uint32_t copies = kMaxCopies;
  while (copies > 1 && (copies * body.size() > kMaxUnrolledSize ||
                        copies * kLeastRoundsPerEntry > iterations_per_entry(loop))) {
    copies /= 2;
  }
  return copies;
}

class Unroller {
 public:
  Unroller(Graph& graph, const Loop& loop, const CountedLoop& counted, uint32_t copies)
      : graph_(graph),
        loop_(loop),
        counted_(counted),
        copies_(copies),
        current_(graph.arena().array<Node*>(graph.node_count())),
        first_(graph.arena().array<Node*>(graph.node_count())) {}

  void run() {
    Arena& arena = graph_.arena();
    Block* before = loop_.preheader();
    Block* header = graph_.new_block();
    Block* body = graph_.new_block();
    Block* exit = graph_.new_block();
    Node* limit = add_nearer_limit();
    before->successors.clear();
    graph_.add_edge(before, header);
    graph_.add_edge(header, body);
    graph_.add_edge(header, exit);
    enter_loop_from(graph_, exit, loop_.header);

    for (Node* phi : loop_.header->phis) {
      current_[phi->id] = graph_.new_phi(header, phi->type);
      current_[phi->id]->inputs.push_back(arena, phi->input(0));
      current_[phi->id]->range = phi->range;
      phi->inputs.front() = current_[phi->id];
    }
    Test goes_on{counted_.is_ascending ? Condition::kLess : Condition::kGreater,
                 current_[counted_.counter->id], limit};
    graph_.append(header, graph_.new_test(kBranch, Type::kVoid, goes_on))->probability =
        1 - static_cast<float>(copies_) / iterations_;
    Node* remainder_test = counted_.exit;
    float stays = 1 - 2 / static_cast<float>(copies_ + 1);
    remainder_test->probability = way_out_of(loop_) == 1 ? stays : 1 - stays;

    for (uint32_t copy = 0; copy < copies_; copy++) copy_body(body, copy);
    graph_.jump(body, header);
    for (const Node* phi : loop_.header->phis) {
      phi->input(0)->inputs.push_back(arena, current_[phi->id]);
    }
  }

 private:
  // The limit less the distance that the extra copies look ahead, without wrapping around.
  Node* add_nearer_limit() {
    int64_t distance = counted_.stride->bits * (copies_ - 1);
    // The new test is strict, so that no value passes it when the limit is the least there is.
    if (counted_.is_inclusive()) distance -= counted_.is_ascending ? 1 : -1;
    int64_t nearest = (counted_.is_ascending ? INT32_MIN : INT32_MAX) + distance;
    BeforeLoop before(graph_, loop_);
    Node* limit = before.binary(counted_.is_ascending ? kMax : kMin, counted_.limit, nearest);
    return before.binary(kAdd, limit, -distance);
  }

  Node* mapped(Node* value) const {
    return is_invariant(loop_, value) ? value : current_[value->id];
  }

  // Both indices are within one array, so they differ by just the steps between them.
  void reuse_first_index(Node& access, const Node* index, uint32_t copy) const {
    std::optional<int64_t> step = step_of(loop_, index);
    if (!step || is_invariant(loop_, index)) return;
    access.inputs.back() = first_[index->id];
    access.access.offset += static_cast<int32_t>(*step * copy * (1 << access.access.scale));
  }

  void copy_body(Block* body, uint32_t copy) {
    Arena& arena = graph_.arena();
    for (const Node* phi : loop_.header->phis) {
      if (copy == 0) first_[phi->id] = current_[phi->id];
    }
    const ArenaVector<Node*>& nodes = loop_.blocks.back()->nodes;
    for (const Node* node : nodes.span().first(nodes.size() - 1)) {
      Node* twin = graph_.append(body, graph_.clone(*node));
      for (Node*& input : twin->inputs) input = mapped(input);
      current_[node->id] = twin;
      if (copy == 0) first_[node->id] = twin;
      if (has_address(node->opcode) && node->access.kind == Access::Kind::kElement &&
          node->index() != nullptr) {
        reuse_first_index(*twin, node->index(), copy);
      }
    }

    ArenaVector<Node*> next;
    for (const Node* phi : loop_.header->phis) next.push_back(arena, next_value(phi, body, copy));
    for (uint32_t i = 0; i < next.size(); i++) current_[loop_.header->phis[i]->id] = next[i];
  }

  // An induction variable is computed from its first value, so that the copies do not wait in line.
  Node* next_value(const Node* phi, Block* body, uint32_t copy) {
    const Node* stride = stride_of(loop_, phi);
    if (stride == nullptr || !stride->is(kConstant)) return mapped(phi->input(1));
    Node* distance = graph_.constant(Type::kInt, stride->bits * (copy + 1));
    return graph_.append(body, graph_.new_node(kAdd, Type::kInt, {first_[phi->id], distance}));
  }

  Graph& graph_;
  const Loop& loop_;
  const CountedLoop& counted_;
  uint32_t copies_;
  float iterations_ = iterations_per_entry(loop_);
  // By the id of a node of the loop: its twin in the latest copy, and in the first.
  std::span<Node*> current_;
  std::span<Node*> first_;
};

}  // namespace

bool unroll_loops(Graph& graph) {
  bool has_changed = false;
  for (const Loop* loop : graph.loops) {
    std::optional<CountedLoop> counted =
        loop->has_inner_loop ? std::nullopt : CountedLoop::of(*loop);
    uint32_t copies = counted ? choose_copies(*loop, *counted) : 0;
    if (copies < 2) continue;
    Unroller(graph, *loop, *counted, copies).run();
    has_changed = true;
  }
  if (has_changed) analyze_control_flow(graph);
  return has_changed;
}

}  // namespace bromo::ir
