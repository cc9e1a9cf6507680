#include "code/anchors.h"

#include <algorithm>
#include <unordered_map>

#include "model/class.h"
#include "model/class_storage.h"

namespace bromo {
namespace {

// The compiler comes to each constant by a chain of facts, which starts at a class: a static field,
// say, and then a final field of that object. This is the storage of that class, by root slot.
using Origins = std::unordered_map<Object**, ClassStorage*>;

Origins find_origins(std::span<const Fact> facts) {
  Origins origins;
  auto origin_of = [&](const Fact& fact) -> ClassStorage* {
    if (fact.object != nullptr) return origins[fact.object];
    return fact.method != nullptr ? fact.method->holder->storage : fact.cls->storage;
  };
  for (const Fact& fact : facts) {
    if (fact.answer.object != nullptr) origins.try_emplace(fact.answer.object, origin_of(fact));
  }
  return origins;
}

void replace_slot(CompiledCode& code, Object** from, Object** to) {
  for (Relocation& relocation : code.relocations) {
    if (relocation.target == address_of(from)) relocation.target = address_of(to);
  }
  for (Fact& fact : code.facts) {
    if (fact.object == from) fact.object = to;
    if (fact.answer.object == from) fact.answer.object = to;
  }
  std::ranges::replace(code.tables.addresses, address_of(from), address_of(to));
}

}  // namespace

std::vector<ClassStorage*> anchors_of(const CompiledCode& code) {
  std::vector<ClassStorage*> anchors;
  auto add = [&](ClassStorage* storage) {
    if (storage->is_permanent() || std::ranges::find(anchors, storage) != anchors.end()) return;
    anchors.push_back(storage);
  };
  add(code.identity.method->holder->storage);
  for (const Fact& fact : code.facts) {
    if (fact.kind == Fact::Kind::kProfiled) add(fact.cls->storage);
  }
  return anchors;
}

std::vector<OwnedRoot> place_roots(CompiledCode& code, std::span<ClassStorage* const> anchors,
                                   std::span<Object** const> roots) {
  std::vector<OwnedRoot> placed;
  placed.reserve(roots.size());
  if (anchors.empty()) {
    for (Object** root : roots) placed.push_back({&global_roots(), root});
    return placed;
  }
  Origins origins = find_origins(code.facts);
  for (Object** root : roots) {
    ClassStorage* home = origins[root];
    // A permanent class may still let go of a call site's target.
    if (home == nullptr || home->is_permanent()) home = anchors.back();
    placed.push_back({&home->roots(), home->roots().add(*root)});
    replace_slot(code, root, placed.back().slot);
  }
  // Only now, so that no new slot is mistaken for an old one.
  for (Object** root : roots) global_roots().remove(root);
  return placed;
}

}  // namespace bromo
