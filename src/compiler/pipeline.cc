// The order of the passes. Two rules constrain it: markers stay until escape analysis is done, and
// no load is hoisted once `remove_range_checks` or `thread_jumps` has taken its test away.
#include "compiler/pipeline.h"

#include <cstdio>

#include "base/options.h"
#include "compiler/builder/builder.h"
#include "compiler/ir/control_flow.h"
#include "compiler/ir/text.h"
#include "compiler/ir/uses.h"
#include "compiler/ir/verifier.h"
#include "compiler/passes/passes.h"
#include "model/class.h"

namespace bromo {
namespace {

using namespace ir;

constexpr int kMaxSinkingRounds = 3;
constexpr int kMaxLoopCopies = 4;
constexpr int kMaxDoublings = 3;

bool is_disabled(std::string_view pass) {
  const std::string& list = options().disabled_passes;
  return !list.empty() && ("," + list + ",").find(fmt::format(",{},", pass)) != std::string::npos;
}

class Pipeline {
 public:
  explicit Pipeline(const Compilation& compilation)
      : graph_(compilation.graph),
        facts_(compilation.facts),
        method_(*compilation.request.method) {}

  void tidy() {
    remove_redundant_phis(graph_);
    analyze_control_flow(graph_);
    check_after("parsing");
  }

  void optimize() {
    bool has_loops = !graph_.loops.empty();
    run_optional("remove_fences", remove_fences);
    if (has_loops) simplify_again();
    sweep();
    // A debugger may ask for any object that a variable refers to.
    bool needs_simplifying =
        options().do_escape_analysis && !options().debuggable && remove_objects();
    run("remove_markers", remove_markers);
    if (needs_simplifying) simplify_again();
    if (has_loops) optimize_loops();
    run_optional("thread_jumps", thread_jumps);
    run_optional("convert_branches_to_selects", convert_branches_to_selects);
    run_optional("unroll_loops", unroll_loops);
    for (int copies = 0; copies < kMaxDoublings; copies++) {
      if (!run_optional("double_loops", double_loops)) break;
    }
    run_optional("share_divisions", share_divisions);
    run_optional("simplify_and_lower", simplify_and_lower, &facts_);
    run_optional("remove_dead_stores", remove_dead_stores);
    if (options().verify_accesses) run("verify_accesses", verify_accesses);
  }

  void finish() {
    run_optional("simplify_initialization", simplify_initialization);
    run("finish_states", finish_states);
    run("remove_dead_code", remove_dead_code);
  }

 private:
  void simplify_again() { run_optional("simplify", simplify, &facts_); }
  void sweep() { run_optional("remove_dead_code", remove_dead_code); }

  // Once an object has been moved, so can those that were stored in it.
  bool remove_objects() {
    bool has_changed = run_optional("remove_allocations", remove_allocations);
    for (int round = 0; round < kMaxSinkingRounds; round++) {
      if (!run_optional("sink_allocations", sink_allocations)) break;
      run_optional("remove_allocations", remove_allocations);
      has_changed = true;
    }
    return has_changed;
  }

  void hoist() {
    if (run_optional("hoist_invariants", hoist_invariants)) simplify_again();
  }

  bool copy_a_loop() {
    return run_optional("unswitch_loops", unswitch_loops) || run_optional("peel_loops", peel_loops);
  }

  void optimize_loops() {
    hoist();
    for (int copies = 0; copies < kMaxLoopCopies; copies++) {
      sweep();
      if (!copy_a_loop()) break;
      simplify_again();
      hoist();
    }
    if (run_optional("narrow_counters", narrow_counters)) {
      simplify_again();
      hoist();
    }
    run_optional("remove_range_checks", remove_range_checks);
    sweep();
    while (run_optional("remove_empty_loops", remove_empty_loops)) {
      simplify_again();
      sweep();
    }
    run_optional("vectorize_loops", vectorize_loops);
    run_optional("remove_polls", remove_polls);
    sweep();
  }

  template <typename Pass, typename... Arguments>
  bool run(std::string_view name, Pass pass, Arguments... arguments) {
    bool has_changed = pass(graph_, arguments...);
    if (has_changed) check_after(name);
    return has_changed;
  }

  // -XX:DisablePasses can skip these.
  template <typename Pass, typename... Arguments>
  bool run_optional(std::string_view name, Pass pass, Arguments... arguments) {
    return !is_disabled(name) && run(name, pass, arguments...);
  }

  void check_after(std::string_view step) const {
    if (options().print_ir) {
      fmt::print("{} after {}:\n{}\n", method_.source_name(), step, to_text(graph_));
      std::fflush(stdout);  // The code may be about to crash.
    }
    if (!options().verify_ir) return;
    if (std::string fault = find_fault(graph_); !fault.empty()) {
      fatal("bad IR for {} after {}: {}\n{}", method_.source_name(), step, fault, to_text(graph_));
    }
  }

  Graph& graph_;
  Facts& facts_;
  const Method& method_;
};

// Whether optimising could do no better: no choice to profile, and no call to inline.
bool is_trivial(const Graph& graph) {
  bool has_room = graph.blocks.size() > 1;
  for_each_node(graph, [&](const Node* node) {
    has_room |= node->has(kCalls) || node->is(Opcode::kCount) || node->is(Opcode::kDeoptimize);
  });
  return !has_room;
}

bool is_object_constructor(const Method& method) {
  return method.holder->super == nullptr && method.name() == "<init>";
}

}  // namespace

BuiltGraph build_graph(const CompileRequest& request, Facts& facts, Arena& arena) {
  if (is_object_constructor(*request.method)) return {.failure = "it registers finalisers"};
  Graph& graph = *arena.make<Graph>(arena);
  Compilation compilation{request, facts, graph};
  parse_method(compilation);
  if (!compilation.failure.empty()) return {.failure = compilation.failure};
  if (Profile* profile = Profile::find(*request.method);
      profile != nullptr && compilation.is_optimizing() && !request.osr_bci) {
    profile->optimized_size = graph.node_count();
  }

  Pipeline pipeline(compilation);
  pipeline.tidy();
  if (compilation.is_optimizing()) pipeline.optimize();
  pipeline.finish();
  return {.graph = &graph, .is_final = !compilation.is_profiling() || is_trivial(graph)};
}

}  // namespace bromo
