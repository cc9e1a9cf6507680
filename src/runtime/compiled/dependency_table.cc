#include "runtime/compiled/dependency_table.h"

#include <algorithm>
#include <mutex>
#include <unordered_map>
#include <vector>

#include "runtime/compiled/code_registry.h"
#include "runtime/dependencies.h"

namespace bromo {
namespace {

struct Dependency {
  const Fact* fact;
  CompiledMethod* code;
};

using Dependencies = std::vector<Dependency>;

// Never held across a safepoint.
std::mutex table_mutex;
// A fact about a method can only be falsified by linking a subtype of its class.
std::unordered_map<const Class*, Dependencies> by_supertype;
Dependencies on_call_sites;

Dependencies& list_for(const Fact& fact) {
  if (fact.kind == Fact::Kind::kCallSiteTarget) return on_call_sites;
  return by_supertype[fact.method->holder.get()];
}

using Victims = std::vector<CompiledMethod*>;

void add_if_false(Victims& victims, const Dependency& dependency) {
  if (dependency.fact->still_holds()) return;
  if (std::ranges::find(victims, dependency.code) == victims.end()) {
    victims.push_back(dependency.code);
  }
}

// Dependencies stay listed until the pause, so a second thread that falsifies the same fact cannot
// run ahead of the invalidation.
void invalidate(Thread& thread, FunctionRef<void(Victims&)> find_victims) {
  auto find = [&] {
    Victims victims;
    std::lock_guard lock(table_mutex);
    find_victims(victims);
    return victims;
  };
  if (find().empty()) return;
  WorldStopped pause(thread);
  invalidate_code(pause, find());
}

}  // namespace

bool dependency_table::add_if_facts_hold(CompiledMethod& code) {
  std::lock_guard lock(table_mutex);
  if (!std::ranges::all_of(code.changeable_facts(), &Fact::still_holds)) return false;
  for (const Fact& fact : code.changeable_facts()) list_for(fact).push_back({&fact, &code});
  return true;
}

void dependency_table::remove(CompiledMethod& code) {
  std::lock_guard lock(table_mutex);
  for (const Fact& fact : code.changeable_facts()) {
    Dependencies& list = list_for(fact);
    std::erase_if(list, [&](const Dependency& entry) { return entry.code == &code; });
    if (list.empty() && &list != &on_call_sites) by_supertype.erase(fact.method->holder.get());
  }
}

void invalidate_class_dependents(Thread& thread, Class& linked) {
  invalidate(thread, [&](Victims& victims) {
    auto check = [&](const Class* supertype) {
      auto found = by_supertype.find(supertype);
      if (found == by_supertype.end()) return;
      for (const Dependency& dependency : found->second) add_if_false(victims, dependency);
    };
    for (const Class* supertype : linked.display) check(supertype);
    for (const SuperEntry& entry : std::span(linked.super_table.get(), linked.super_mask + 1)) {
      check(entry.super);
    }
  });
}

void invalidate_call_site_dependents(Thread& thread, Handle<> call_site) {
  invalidate(thread, [&](Victims& victims) {
    for (const Dependency& dependency : on_call_sites) {
      if (*dependency.fact->object == call_site.get()) add_if_false(victims, dependency);
    }
  });
}

}  // namespace bromo
