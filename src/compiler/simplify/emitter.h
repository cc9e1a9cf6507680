// Appends nodes to a graph, simplifying each as it comes: it folds constants, applies algebra,
// reuses equal values, forwards stores to loads, and decides tests from those that came before.
//
// The graph builder emits through it, so constants and types flow into inlined methods before their
// dead parts are ever built. The `simplify` pass feeds a whole graph through it again.
//
// Blocks must be started after their forward predecessors have ended. Where control cannot reach,
// everything may still be called, and has no effect.
#pragma once

#include <initializer_list>
#include <optional>
#include <span>

#include "base/function_ref.h"
#include "compiler/ir/graph.h"
#include "compiler/simplify/knowledge.h"
#include "compiler/simplify/memory.h"
#include "compiler/simplify/value_table.h"

namespace bromo {
class Facts;
struct KnownValue;
}  // namespace bromo

namespace bromo::ir {

// Where control goes after a test. A side that cannot be taken is null.
struct Fork {
  Block* if_true;
  Block* if_false;
};

// Paths that are to meet, each with the same number of values. Null is a dead value.
struct Join {
  struct Arrival {
    Block* block;  // Not ended yet.
    std::span<Node*> values;
  };
  ArenaVector<Arrival> arrivals;
};

// Whether to trade operations for cheaper ones whose meaning is harder to see.
enum class Lowering : bool { kOff, kOn };

class Emitter {
 public:
  // Without `facts`, nothing is read from constant objects.
  Emitter(Graph& graph, Facts* facts, Lowering lowering)
      : graph_(graph), facts_(facts), lowering_(lowering) {}

  Graph& graph() const { return graph_; }

  // Null where control cannot reach.
  Block* block() const { return block_; }
  bool is_reachable() const { return block_ != nullptr; }
  bool is_dominated_by(const Block* block) const { return path_.contains(block); }
  // `writes` is what may happen on the way back to a loop header.
  void start(Block* block, Writes writes = {});
  // Goes on in a block that was started and has not ended, or nowhere.
  void resume(Block* block);

  // Each returns the node that stands for the result.
  Node* add(Node* node);
  Node* unary(Opcode opcode, Type type, Node* input);
  Node* binary(Opcode opcode, Node* left, Node* right);
  Node* binary(Opcode opcode, Node* left, int64_t right);
  Node* convert(Type type, Node* input) { return unary(Opcode::kConvert, type, input); }
  // Cuts an int down to a boolean, byte, char or short.
  Node* narrow(BasicType type, Node* input);
  Node* test(Test test) { return add(graph_.new_test(Opcode::kTest, Type::kInt, test)); }
  Node* select(Test test, Node* if_true, Node* if_false);
  Node* constant(const KnownValue& value);

  // Asks for the state only if the test may fail.
  void guard(Test test, Trap trap, FunctionRef<FrameState*()> state);
  void deoptimize(Trap trap, FrameState* state);
  // Ends the block with a node that has no successor.
  void end(Opcode opcode, std::initializer_list<Node*> inputs = {});
  Fork branch(Test test, float probability);
  // Goes on where the test holds. Where it does not, control arrives at `otherwise`.
  void expect(Test test, float probability, Join& otherwise);
  // A started block that follows `from`, whose last node chooses among several.
  Block* add_successor(Block* from, float probability);

  // `values` must be in the arena, and are the join's from now on.
  void arrive(Join& join, std::span<Node*> values = {});
  void arrive(Join& join, Node* value) { arrive(join, graph_.arena().array(1, value)); }
  // Goes on where the paths meet. Returns their values, merged; nothing if no path arrived.
  std::span<Node*> bind(Join& join);

  // Also puts the test into its simplest form.
  std::optional<bool> decide(Test& test);
  bool is_known(Test test) { return decide(test) == true; }
  IntRange range_of(const Node* value) const { return knowledge_.range_of(value); }
  ReferenceInfo info_of(const Node* value) const { return knowledge_.info_of(value); }
  // Works out what is known of a phi, from what is known of its inputs in the ended predecessors.
  void infer_phis(Block* block);

  // What is known so far in a block that was started.
  KnownMemory& memory_of(const Block* block) { return memory_[block->id]; }

 private:
  KnownMemory& memory() { return memory_of(block_); }
  Node* add_pure(Node* node);
  Node* add_load(Node* node);
  Node* add_store(Node* node);
  Node* add_guard(Node* node);
  void simplify_address(Node& node);
  Node* load_from_constant(const Node& load);
  void describe(Node& node);
  Node* merge(Block* block, const Join& join, size_t slot);

  // In algebra.cc. Each returns null if it finds nothing simpler.
  Node* simplify(Node& node);
  Node* simplify_with_constant(Node& node, Node* left, int64_t right);
  Node* simplify_integers(Node& node);
  Node* simplify_conversion(Node& node);
  Node* simplify_choice(Node& node);
  Node* simplify_object_query(Node& node);
  std::optional<Test> simplify(Test test);

  // In floating.cc. Likewise.
  Node* compute_as_float(Node* wide);
  std::optional<Test> compare_as_floats(Test test);
  Node* multiply_by_reciprocal(const Node& division);

  // In strength_reduction.cc. Likewise.
  Node* reduce_strength(const Node& node);
  std::optional<Test> reduce_strength(Test test);
  std::optional<Test> compare_bits_of_remainder(Test test);
  static Node* without_needless_narrowing(Node* value, BasicType stored);
  Node* divide_by_positive(Node* dividend, int64_t divisor);

  Graph& graph_;
  Facts* facts_;
  Lowering lowering_;
  Block* block_ = nullptr;
  DominatorPath path_;
  ValueTable values_{graph_.arena(), path_};
  Knowledge knowledge_{graph_.arena(), path_};
  ArenaVector<KnownMemory> memory_;  // At the end of each block so far, by Block::id.
};

}  // namespace bromo::ir
