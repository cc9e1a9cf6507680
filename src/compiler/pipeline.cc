#include "compiler/pipeline.h"

#include "base/log.h"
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

void check_after(const Compilation& compilation, std::string_view step) {
  const Method& method = *compilation.request.method;
  if (is_logged(LogTag::kJitCompilation, LogLevel::kTrace)) {
    log<LogLevel::kTrace>(LogTag::kJitCompilation, "{} after {}:\n{}", method.source_name(), step,
                          to_text(compilation.graph));
  }
  if (!options().verify_ir) return;
  if (std::string fault = find_fault(compilation.graph); !fault.empty()) {
    fatal("bad IR for {} after {}: {}\n{}", method.source_name(), step, fault,
          to_text(compilation.graph));
  }
}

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
  analyze_control_flow(graph);
  check_after(compilation, "parsing");

  remove_redundant_phis(graph);
  finish_states(graph);
  remove_dead_code(graph);
  check_after(compilation, "finishing");
  return {.graph = &graph, .is_final = !compilation.is_profiling() || is_trivial(graph)};
}

}  // namespace bromo
