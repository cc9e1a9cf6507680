// The passes. Each is in a file of its own name, which says what it does and why that is sound.
// Each takes a graph whose control flow is analysed, leaves it so, and says whether it changed it.
#pragma once

#include "compiler/ir/graph.h"

namespace bromo {
class Facts;
}

namespace bromo::ir {

// This one needs no analysis, and also makes any replacements that are pending if it finds a phi.
bool remove_redundant_phis(Graph& graph);
bool remove_dead_code(Graph& graph);
bool remove_fences(Graph& graph);
bool remove_dead_stores(Graph& graph);
// `facts` may be null.
bool simplify(Graph& graph, Facts* facts);
// The same, and then also picks cheaper operations that other passes would not recognise.
bool simplify_and_lower(Graph& graph, Facts* facts);

bool remove_allocations(Graph& graph);
bool sink_allocations(Graph& graph);
// Drops the nodes that only those two have a use for.
bool remove_markers(Graph& graph);

bool thread_jumps(Graph& graph);
bool convert_branches_to_selects(Graph& graph);
bool share_divisions(Graph& graph);

bool hoist_invariants(Graph& graph);
bool unswitch_loops(Graph& graph);
bool peel_loops(Graph& graph);
bool narrow_counters(Graph& graph);
bool remove_range_checks(Graph& graph);
bool remove_empty_loops(Graph& graph);
bool vectorize_loops(Graph& graph);
bool remove_polls(Graph& graph);
bool unroll_loops(Graph& graph);
bool double_loops(Graph& graph);

bool verify_accesses(Graph& graph);
bool simplify_initialization(Graph& graph);
// Gives frame states the form that the back end expects.
bool finish_states(Graph& graph);

}  // namespace bromo::ir
