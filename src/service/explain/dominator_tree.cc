// Paper: Georgiadis, Tarjan and Werneck, "Finding Dominators in Practice" (2006), SEMI-NCA.
#include "service/explain/dominator_tree.h"

#include <algorithm>
#include <utility>

#include "gc/memory/heap_memory.h"

namespace bromo {
namespace {

using Index = DominatorTree::Index;

constexpr uint32_t kLargestFoldedWords = 16 * kKB / kObjectAlignment;
constexpr ptrdiff_t kLookAhead = 8;

// With millions of shared objects, growing these lists would take much of the time.
// Room that is not used costs only addresses.
template <typename T>
std::vector<T> with_room_for(size_t count) {
  std::vector<T> list;
  list.reserve(count + count / 8);
  return list;
}

// From a shared object to its node. Each group of the set gets a run of entries when it is first
// asked about, so neighbours in the heap are neighbours here.
class NodeTable {
 public:
  NodeTable(const ObjectSet& shared, size_t count)
      : shared_(shared), nodes_(with_room_for<Index>(count)) {
    nodes_.emplace_back();  // So that no run starts at zero.
    if (!run_starts_.reserve(gc::heap_range()))
      fatal("no address space is left to examine the heap");
  }
  ~NodeTable() { run_starts_.release(); }
  NodeTable(const NodeTable&) = delete;
  NodeTable& operator=(const NodeTable&) = delete;

  // DominatorTree::kTop until it is set.
  Index& operator[](const Object* object) {
    uint32_t& start = run_starts_[address_of(object)];
    if (start == 0) {
      start = static_cast<uint32_t>(nodes_.size());
      nodes_.resize(nodes_.size() + shared_.group_size(object), DominatorTree::kTop);
    }
    return nodes_[start + shared_.rank_in_group(object)];
  }

 private:
  const ObjectSet& shared_;
  gc::SideTable<uint32_t, kReferenceShift + 6> run_starts_;
  std::vector<Index> nodes_;
};

// The search tree's edges that have been linked so far, with path compression.
class LinkedForest {
 public:
  explicit LinkedForest(std::vector<Index> parents)
      : ancestors_(std::move(parents)), lowest_(ancestors_.size()) {}

  // Nodes are linked from the last to the first.
  void link(Index node, Index semidominator) { lowest_[first_linked_ = node] = semidominator; }

  // The lowest semidominator on the linked path above `node`, or the node itself if it is not
  // linked.
  Index lowest_above(Index node) {
    if (node < first_linked_) return node;
    for (Index at = node; ancestors_[at] >= first_linked_; at = ancestors_[at]) path_.push_back(at);
    for (; !path_.empty(); path_.pop_back()) {
      const Index at = path_.back();
      lowest_[at] = std::min(lowest_[at], lowest_[ancestors_[at]]);
      ancestors_[at] = ancestors_[ancestors_[at]];
    }
    return lowest_[node];
  }

 private:
  std::vector<Index> ancestors_, lowest_, path_;
  Index first_linked_ = UINT32_MAX;
};

}  // namespace

// The depth-first search that makes the nodes, and lists the edges that are not in its tree.
class DominatorTree::Search {
 public:
  Search(DominatorTree& tree, size_t shared_count)
      : tree_(tree),
        nodes_of_shared_(tree.shared_, shared_count),
        open_(with_room_for<OpenNode>(shared_count)),
        unfollowed_(with_room_for<CompressedRef>(shared_count)),
        targets_(with_room_for<Index>(shared_count)),
        cross_edges_(with_room_for<Edge>(shared_count)) {
    tree.nodes_ = with_room_for<Node>(shared_count);
  }

  std::vector<Edge> run(std::span<const Root> roots) && {
    tree_.nodes_.push_back({});
    open_.push_back({});
    for (const Root& root : roots) unfollowed_.push_back(compress(root.object));
    while (!open_.empty()) {
      if (unfollowed_.size() == open_.back().unfollowed_start) {
        close_node();
      } else {
        const CompressedRef next = unfollowed_.back();
        unfollowed_.pop_back();
        if (std::ssize(unfollowed_) > kLookAhead)
          __builtin_prefetch(decompress(unfollowed_.end()[-kLookAhead]));
        follow(next);
      }
    }
    return std::move(cross_edges_);
  }

 private:
  struct OpenNode {
    Index node;
    uint32_t unfollowed_start, targets_start;
  };

  void follow(CompressedRef reference) {
    Object* object = decompress(reference);
    const Index node = tree_.size();
    if (tree_.shared_.contains(object)) {
      Index& known = nodes_of_shared_[object];
      if (known != kTop) return targets_.push_back(known);
      known = node;
    }
    const auto words = static_cast<uint32_t>(size_of(object) / kObjectAlignment);
    tree_.nodes_.push_back({reference, open_.back().node, words});
    open_.push_back(
        {node, static_cast<uint32_t>(unfollowed_.size()), static_cast<uint32_t>(targets_.size())});
    for_each_successor(object, [&](Object* target) {
      if (words <= kLargestFoldedWords) __builtin_prefetch(target);
      unfollowed_.push_back(compress(target));
    });
  }

  // A folded node leaves its cross edges in `targets_`, where they become its parent's.
  void close_node() {
    const OpenNode open = open_.back();
    open_.pop_back();
    const Node node = tree_.nodes_[open.node];
    const bool is_leaf = open.node != kTop && open.node == tree_.size() - 1;
    if (is_leaf && node.words <= kLargestFoldedWords &&
        !tree_.shared_.contains(decompress(node.object))) {
      tree_.nodes_[node.above].words += node.words;
      tree_.nodes_.pop_back();
      return;
    }
    for (size_t i = open.targets_start; i < targets_.size(); i++) {
      const bool is_repeat = i > open.targets_start && targets_[i] == targets_[i - 1];
      if (!is_repeat) cross_edges_.push_back({open.node, targets_[i]});
    }
    targets_.resize(open.targets_start);
  }

  DominatorTree& tree_;
  NodeTable nodes_of_shared_;
  std::vector<OpenNode> open_;
  std::vector<CompressedRef> unfollowed_;  // The edges of open nodes that are still to be followed,
  std::vector<Index> targets_;             // and those that led to a node that was known.
  std::vector<Edge> cross_edges_;
};

DominatorTree::DominatorTree(std::span<const Root> roots) {
  std::vector<Edge> cross_edges = Search(*this, find_shared(roots)).run(roots);
  const std::vector<Index> semidominators = find_semidominators(std::move(cross_edges));
  for (Index node = 1; node < size(); node++) {
    Index& above = nodes_[node].above;
    while (above > semidominators[node]) above = nodes_[above].above;
  }
  for (Index node = size() - 1; node != kTop; node--) {
    nodes_[dominator(node)].words += nodes_[node].words;
  }
}

size_t DominatorTree::find_shared(std::span<const Root> roots) {
  ObjectSet reached;
  Worklist pending;
  size_t count = 0;
  const auto reach = [&](Object* object) {
    if (reached.add(object)) return pending.add(object);
    if (shared_.add(object)) count++;
  };
  for (const Root& root : roots) {
    reach(root.object);
    if (shared_.add(root.object)) count++;
  }
  while (Object* object = pending.take()) for_each_successor(object, reach);
  return count;
}

// Each target's edges are chained first, which is quicker than sorting them.
std::vector<Index> DominatorTree::find_semidominators(std::vector<Edge> cross_edges) const {
  constexpr Index kNoEdge = UINT32_MAX;
  std::vector<Index> semidominators(size(), kNoEdge);
  std::vector<Index>& first_edges = semidominators;  // Each entry until its node's turn comes.
  for (Index edge = 0; edge < cross_edges.size(); edge++) {
    Index& target_and_then_next = cross_edges[edge].to;
    target_and_then_next = std::exchange(first_edges[target_and_then_next], edge);
  }
  std::vector<Index> parents(size());
  std::ranges::transform(nodes_, parents.begin(), &Node::above);
  LinkedForest forest(std::move(parents));
  for (Index node = size() - 1; node != kTop; node--) {
    Index lowest = nodes_[node].above;
    for (Index edge = first_edges[node]; edge != kNoEdge; edge = cross_edges[edge].to) {
      lowest = std::min(lowest, forest.lowest_above(cross_edges[edge].from));
    }
    forest.link(node, semidominators[node] = lowest);
  }
  return semidominators;
}

// Each unshared object is met through its one referrer, and each shared one as a node.
void DominatorTree::for_each_retained(Index node, FunctionRef<void(Object*)> visit) const {
  std::vector<bool> is_retained(size());
  Worklist pending;
  for (Index other = node; other < size(); other++) {
    is_retained[other] = other == node || is_retained[dominator(other)];
    if (other == node || (is_retained[other] && shared_.contains(object(other)))) {
      pending.add(object(other));
    }
  }
  while (Object* next = pending.take()) {
    visit(next);
    for_each_successor(next, [&](Object* target) {
      if (!shared_.contains(target)) pending.add(target);
    });
  }
}

}  // namespace bromo
