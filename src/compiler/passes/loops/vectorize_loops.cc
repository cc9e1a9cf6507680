// Puts a call of a kernel in front of a loop. The loop itself stays, and finds nothing left to do.
//
//   for (; i < n; i++) s += x[i];   =>   do (i, s) = kernel(i, s, n, x); while (i < n && poll());
//                                        for (; i < n; i++) s += x[i];
//
// LLVM takes 35 MB and tens of milliseconds, so a loop must earn it. Until then the loop adds its
// length to a count of the method's, and traps once that is large. The next compilation sees the
// trap, and so does any in a later run.
#include "base/options.h"
#include "compiler/compilation.h"
#include "compiler/ir/control_flow.h"
#include "compiler/kernels/kernel.h"
#include "compiler/passes/loops/loop_entry.h"
#include "compiler/passes/passes.h"
#include "threads/thread.h"

namespace bromo::ir {
namespace {

using enum Opcode;

constexpr float kNeverEntered = 0.001F;

Access raw_access(size_t offset, Type type) {
  constexpr BasicType kTypes[] = {BasicType::kInt, BasicType::kLong, BasicType::kFloat,
                                  BasicType::kDouble};
  return {static_cast<int32_t>(offset), kTypes[to_number(type)], 0, Access::Kind::kRaw,
          Access::kOrdered};
}

Node* load(BeforeLoop& before, Node* base, size_t offset, Type type) {
  Node* node = before.add(kLoad, type, {base});
  node->access = raw_access(offset, type);
  return node;
}

void store(BeforeLoop& before, Node* base, size_t offset, Node* value) {
  before.add(kStore, Type::kVoid, {value, base})->access = raw_access(offset, value->type);
}

class Vectorizer {
 public:
  Vectorizer(Graph& graph, const KernelLoop& kernel)
      : graph_(graph), kernel_(kernel), loop_(*kernel.loop) {}

  bool run() {
    Method* method = loop_.header->nodes.front()->state->method;
    if (method == nullptr) return false;
    bool has_earned_it =
        options().loop_kernel_threshold == 0 || trap_count(*method, TrapReason::kLongLoop) > 0;
    return has_earned_it ? call_kernel() : count_work(*method);
  }

 private:
  bool count_work(const Method& method) {
    Profile* profile = Profile::find(method);
    if (profile == nullptr) return false;
    const CountedLoop& counted = kernel_.counted;
    Node* from = counted.start();
    Node* to = counted.limit;
    if (!counted.is_ascending) std::swap(from, to);
    BeforeLoop before(graph_, loop_);
    Node* length = before.binary(kMax, before.binary(kSub, to, from), int64_t{0});
    Node* total = before.add(kTally, Type::kInt, {length});
    total->cell = &profile->loop_work;
    Node* threshold = graph_.int_constant(static_cast<int32_t>(options().loop_kernel_threshold));
    before.require({Condition::kBelow, total, threshold}, TrapReason::kLongLoop);
    return true;
  }

  bool call_kernel() {
    const Kernel* code = compile_kernel(kernel_);
    if (code == nullptr) return false;
    Block* strip = add_outer_header(graph_, loop_);
    std::vector<Node*> inputs = kernel_.values;
    std::ranges::copy(strip->phis, inputs.begin());
    BeforeLoop before(graph_, loop_, strip);
    // What lies beyond the thread's last handle is free until the next call to the VM.
    Node* thread = before.add(kCurrentThread, Type::kLong);
    Node* values = load(before, thread, offsetof(ThreadLocals, handle_top), Type::kLong);
    for (size_t i = 0; i < inputs.size(); i++)
      store(before, values, i * sizeof(uint64_t), inputs[i]);
    Node* call = before.add(kCallKernel, Type::kVoid, {values});
    for (Node* array : kernel_.arrays) call->inputs.push_back(graph_.arena(), array);
    call->kernel = code;
    for (uint32_t i = 0; i < strip->phis.size(); i++) {
      Node* phi = loop_.header->phis[i];
      Node* result = load(before, values, i * sizeof(uint64_t), phi->type);
      result->range = phi->range;
      phi->inputs.front() = strip->phis[i]->inputs.back() = result;
    }
    repeat_while_unfinished(strip);
    kernel_.counted.exit->probability = way_out_of(loop_) == 1 ? kNeverEntered : 1 - kNeverEntered;
    return true;
  }

  void repeat_while_unfinished(Block* strip) {
    const CountedLoop& counted = kernel_.counted;
    Block* again = graph_.new_block();
    Block* done = graph_.new_block();
    Test has_more{counted.condition, counted.start(), counted.limit};
    replace_jump(graph_, strip, has_more, kAnotherStripProbability);
    graph_.add_edge(strip, again);
    graph_.add_edge(strip, done);
    graph_.append(again, graph_.clone(*loop_.header->nodes.front()))->state =
        state_at_entry(graph_, loop_);
    graph_.jump(again, strip);
    enter_loop_from(graph_, done, loop_.header);
  }

  Graph& graph_;
  const KernelLoop& kernel_;
  const Loop& loop_;
};

}  // namespace

bool vectorize_loops(Graph& graph) {
  bool has_changed = false;
  for (const Loop* loop : graph.loops) {
    if (compile_kernel == nullptr || !loop->header->nodes.front()->is(kPoll)) continue;
    if (std::optional<KernelLoop> kernel = KernelLoop::of(*loop)) {
      has_changed |= Vectorizer(graph, *kernel).run();
    }
  }
  if (has_changed) analyze_control_flow(graph);
  return has_changed;
}

}  // namespace bromo::ir
