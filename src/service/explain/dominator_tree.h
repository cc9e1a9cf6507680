// Which object alone keeps which others alive. A dominates B if every path from a root to B passes
// through A, and A retains the bytes of all that it dominates.
//
// A node for each object would take more memory than the heap. But an object with one referrer is
// dominated by that referrer, so a small tree of such objects is folded into the object above it.
// That leaves the objects that are shared or large.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "service/explain/object_graph.h"

namespace bromo {

class DominatorTree {
 public:
  using Index = uint32_t;
  static constexpr Index kTop = 0;  // Stands for all roots, and has no object.

  explicit DominatorTree(std::span<const Root> roots);

  // A node's dominator has a smaller index.
  Index size() const { return static_cast<Index>(nodes_.size()); }
  Object* object(Index node) const { return decompress(nodes_[node].object); }
  Index dominator(Index node) const { return nodes_[node].above; }
  uint64_t retained_bytes(Index node) const { return nodes_[node].words * kObjectAlignment; }

  // Visits each object that `node` retains, its own included.
  void for_each_retained(Index node, FunctionRef<void(Object*)> visit) const;

 private:
  class Search;

  struct Node {
    CompressedRef object;
    Index above;     // The parent in the depth-first search, and in the end the dominator.
    uint32_t words;  // Its own and what is folded into it, and in the end all that it retains.
  };
  struct Edge {
    Index from, to;
  };

  size_t find_shared(std::span<const Root> roots);
  std::vector<Index> find_semidominators(std::vector<Edge> cross_edges) const;

  ObjectSet shared_;  // Roots, and objects with several referrers.
  std::vector<Node> nodes_;
};

}  // namespace bromo
