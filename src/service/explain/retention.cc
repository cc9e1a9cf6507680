#include "service/explain/retention.h"

#include <algorithm>
#include <array>
#include <map>
#include <unordered_map>

#include "loading/loader.h"
#include "service/explain/dominator_tree.h"
#include "service/explain/root_paths.h"

namespace bromo {
namespace {

using Index = DominatorTree::Index;

constexpr size_t kMostHolders = 4;
constexpr size_t kMostClasses = 3;
constexpr size_t kMostLoaderGroups = 3;
constexpr double kLeastShareOfHeap = 0.05;
constexpr double kLeastShareOfParent = 0.7;
constexpr int kMostDescents = 16;

template <typename T, typename Size>
void keep_largest(std::vector<T>& items, size_t count, Size size) {
  std::ranges::sort(items, std::greater(), size);
  items.resize(std::min(items.size(), count));
}

// Goes down the tree to where the memory spreads out: not the class, but its map's table.
class HolderSearch {
 public:
  explicit HolderSearch(const DominatorTree& tree) : tree_(tree) {
    const double least = kLeastShareOfHeap * bytes(DominatorTree::kTop);
    for (Index node = 1; node < tree.size(); node++) {
      if (bytes(node) >= least) large_children_.emplace(tree.dominator(node), node);
    }
  }

  std::vector<Index> run() && {
    for (const Index node : children_of(DominatorTree::kTop)) descend(node, 0);
    keep_largest(holders_, kMostHolders, [&](Index node) { return bytes(node); });
    return std::move(holders_);
  }

 private:
  double bytes(Index node) const { return static_cast<double>(tree_.retained_bytes(node)); }
  const Class* class_of(Index node) const { return tree_.object(node)->cls(); }

  std::vector<Index> children_of(Index node) const {
    std::vector<Index> children;
    const auto [first, last] = large_children_.equal_range(node);
    for (auto entry = first; entry != last; ++entry) children.push_back(entry->second);
    return children;
  }

  // Each node of a linked list retains the rest, but the list is what holds them.
  bool starts_chain(Index node) const {
    return std::ranges::any_of(children_of(node),
                               [&](Index child) { return class_of(child) == class_of(node); });
  }

  void descend(Index node, int depth) {
    std::vector<Index> children = children_of(node);
    // Several large elements are one collection, and not a holder each.
    if (class_of(node)->is_array()) {
      keep_largest(children, 1, [&](Index child) { return bytes(child); });
    }
    double explained = 0;
    for (const Index child : children) explained += bytes(child);
    if (explained < kLeastShareOfParent * bytes(node) || depth == kMostDescents ||
        starts_chain(node)) {
      return holders_.push_back(node);
    }
    for (const Index child : children) descend(child, depth + 1);
  }

  const DominatorTree& tree_;
  std::multimap<Index, Index> large_children_;
  std::vector<Index> holders_;
};

// The program's own classes say more than the library's, so one of them comes first.
std::vector<ClassShare> contents_of(const DominatorTree& tree, Index holder) {
  using Entry = std::pair<const Class*, ClassShare>;
  std::unordered_map<const Class*, ClassShare> by_class;
  std::array<std::pair<const Class*, ClassShare*>, 256> recent{};  // In front of the map.
  tree.for_each_retained(holder, [&](Object* object) {
    auto& [cls, known] = recent[object->cls()->hash % recent.size()];
    if (cls != object->cls()) known = &by_class[cls = object->cls()];
    ClassShare& share = *known;
    share.count++;
    share.bytes += size_of(object);
  });
  std::vector<Entry> entries(by_class.begin(), by_class.end());
  std::ranges::sort(entries, std::greater(), [](const Entry& entry) { return entry.second.bytes; });
  const auto own = std::ranges::find_if(entries, [](const Entry& entry) {
    return entry.first->loader != &boot_loader() && entry.second.count > 1;
  });
  if (own != entries.end()) std::rotate(entries.begin(), own, own + 1);
  entries.resize(std::min(entries.size(), kMostClasses));

  std::vector<ClassShare> contents;
  for (const auto& [cls, share] : entries) {
    contents.push_back({short_name(*cls), share.count, share.bytes});
  }
  return contents;
}

// A loader that has defined a class is shared by that class's mirror, so it has a node.
std::vector<LoaderGroup> find_loader_groups(const DominatorTree& tree,
                                            std::span<const Root> roots) {
  struct Members {
    std::vector<Object*> loaders;
    uint64_t classes = 0;
  };
  std::unordered_map<const Class*, Members> by_class;
  for (Index node = 1; node < tree.size(); node++) {
    Object* object = tree.object(node);
    if (object->cls()->kind != ObjectKind::kClassLoader) continue;
    if (const ClassStorage* storage = owned_storage(object)) {
      Members& members = by_class[object->cls()];
      members.loaders.push_back(object);
      storage->for_each_class([&](Class& /*unused*/) { members.classes++; });
    }
  }
  std::vector<Members> largest;
  for (auto& [cls, members] : by_class) largest.push_back(std::move(members));
  keep_largest(largest, kMostLoaderGroups, &Members::classes);

  std::vector<LoaderGroup> groups;
  for (const auto& [loaders, classes] : largest) {
    Object* typical = loaders[loaders.size() / 2];
    groups.push_back(
        {short_name(*typical->cls()), loaders.size(), classes, describe_path(roots, typical)});
  }
  return groups;
}

}  // namespace

Retention find_retention(const WorldStopped& pause) {
  const std::vector<Root> roots = find_roots(pause);
  const DominatorTree tree(roots);
  Retention retention = {.live_bytes = tree.retained_bytes(DominatorTree::kTop),
                         .loader_groups = find_loader_groups(tree, roots)};
  for (const Index holder : HolderSearch(tree).run()) {
    retention.holders.push_back({describe_path(roots, tree.object(holder)),
                                 tree.retained_bytes(holder), contents_of(tree, holder)});
  }
  return retention;
}

}  // namespace bromo
