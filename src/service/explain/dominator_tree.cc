// Paper: Georgiadis, Tarjan and Werneck, "Finding Dominators in Practice" (2006), SEMI-NCA.
#include "service/explain/dominator_tree.h"

#include <algorithm>
#include <bit>
#include <numeric>

namespace bromo {
namespace {

using Index = DominatorTree::Index;

constexpr uint32_t kLargestFoldedWords = 16 * kKB / kObjectAlignment;

// From a shared object to its node, by open addressing.
class NodeTable {
 public:
  explicit NodeTable(size_t count) : entries_(std::bit_ceil(count + count / 2 + 1)) {}

  // DominatorTree::kTop until it is set.
  Index& operator[](CompressedRef object) {
    constexpr uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;
    for (size_t i = to_number(object) * kGoldenRatio >> 32;; i++) {
      Entry& entry = entries_[i & (entries_.size() - 1)];
      if (entry.object == CompressedRef::kNull) entry.object = object;
      if (entry.object == object) return entry.node;
    }
  }

 private:
  struct Entry {
    CompressedRef object = CompressedRef::kNull;
    Index node = DominatorTree::kTop;
  };

  std::vector<Entry> entries_;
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
  Search(DominatorTree& tree, size_t shared_count) : tree_(tree), nodes_of_shared_(shared_count) {}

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
      Index& known = nodes_of_shared_[reference];
      if (known != kTop) return targets_.push_back(known);
      known = node;
    }
    const auto words = static_cast<uint32_t>(size_of(object) / kObjectAlignment);
    tree_.nodes_.push_back({reference, open_.back().node, words});
    open_.push_back(
        {node, static_cast<uint32_t>(unfollowed_.size()), static_cast<uint32_t>(targets_.size())});
    for_each_successor(object, [&](Object* target) { unfollowed_.push_back(compress(target)); });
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
  std::ranges::sort(cross_edges, std::greater(), &Edge::to);
  const std::vector<Index> semidominators = find_semidominators(cross_edges);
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
  size_t count = 0;
  std::vector<CompressedRef> pending;
  const auto reach = [&](Object* object) {
    if (reached.add(object)) {
      pending.push_back(compress(object));
    } else if (shared_.add(object)) {
      count++;
    }
  };
  for (const Root& root : roots) {
    reach(root.object);
    if (shared_.add(root.object)) count++;
  }
  while (!pending.empty()) {
    Object* object = decompress(pending.back());
    pending.pop_back();
    for_each_successor(object, reach);
  }
  return count;
}

// The edges come in falling order of their targets.
std::vector<Index> DominatorTree::find_semidominators(std::span<const Edge> cross_edges) const {
  std::vector<Index> semidominators(size());
  std::ranges::transform(nodes_, semidominators.begin(), &Node::above);
  LinkedForest forest(semidominators);
  auto edge = cross_edges.begin();
  for (Index node = size() - 1; node != kTop; node--) {
    for (; edge != cross_edges.end() && edge->to == node; ++edge) {
      semidominators[node] = std::min(semidominators[node], forest.lowest_above(edge->from));
    }
    forest.link(node, semidominators[node]);
  }
  return semidominators;
}

// Each unshared object is met through its one referrer, and each shared one as a node.
void DominatorTree::for_each_retained(Index node, FunctionRef<void(Object*)> visit) const {
  std::vector<bool> is_retained(size());
  std::vector<CompressedRef> pending;
  for (Index other = node; other < size(); other++) {
    is_retained[other] = other == node || is_retained[dominator(other)];
    if (other == node || (is_retained[other] && shared_.contains(object(other)))) {
      pending.push_back(nodes_[other].object);
    }
  }
  while (!pending.empty()) {
    Object* next = decompress(pending.back());
    pending.pop_back();
    visit(next);
    for_each_successor(next, [&](Object* target) {
      if (!shared_.contains(target)) pending.push_back(compress(target));
    });
  }
}

}  // namespace bromo
