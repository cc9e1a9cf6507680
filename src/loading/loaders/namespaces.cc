#include "loading/loaders/namespaces.h"

#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <unordered_set>

#include "classfile/descriptor.h"
#include "loading/error_text.h"
#include "loading/loaders/loader_state.h"
#include "objects/exceptions.h"

namespace bromo {
namespace {

// Loaders that must all give one name the same meaning, and that meaning once one of them has.
struct Constraint {
  std::unordered_set<const Loader*> loaders;
  const Class* cls = nullptr;
};
using Constraints = std::vector<Constraint>;  // For one name. No loader is in two of them.

std::mutex mutex;
std::map<std::string, Constraints, std::less<>> constraints_by_name;

Constraint* find_constraint(std::string_view name, const Loader& loader) {
  auto entry = constraints_by_name.find(name);
  if (entry == constraints_by_name.end()) return nullptr;
  for (Constraint& constraint : entry->second) {
    if (constraint.loaders.contains(&loader)) return &constraint;
  }
  return nullptr;
}

// The class that the loader has, or is bound to load. Null if it is still free to choose.
const Class* meaning_of(std::string_view name, const Loader& loader) {
  if (const Class* loaded = loader.classes.find(name)) return loaded;
  Constraint* constraint = find_constraint(name, loader);
  return constraint != nullptr ? constraint->cls : nullptr;
}

void join(std::string_view name, const Loader& a, const Loader& b, const Class* cls) {
  Constraint* kept = find_constraint(name, a);
  Constraint* other = find_constraint(name, b);
  if (kept == nullptr) std::swap(kept, other);
  if (kept == nullptr) kept = &constraints_by_name[std::string(name)].emplace_back();
  kept->loaders.insert({&a, &b});
  kept->cls = cls;
  if (other == nullptr || other == kept) return;
  kept->loaders.merge(other->loaders);
  Constraints& all = constraints_by_name.find(name)->second;
  all.erase(all.begin() + (other - all.data()));
}

bool constrain(const Loader& a, const Loader& b, std::string_view field_descriptor) {
  // Only the JDK's loaders may define these, and each such name just once.
  if (field_descriptor.starts_with("Ljava/")) return true;
  std::string_view name = class_name_of(field_descriptor);
  const Class* loaded = a.classes.find(name);
  if (loaded != nullptr && loaded == b.classes.find(name)) return true;

  std::scoped_lock lock(mutex);
  const Class* of_a = meaning_of(name, a);
  const Class* of_b = meaning_of(name, b);
  if (of_a != nullptr && of_b != nullptr && of_a != of_b) return false;
  join(name, a, b, of_a != nullptr ? of_a : of_b);
  return true;
}

Thrown raise_violation(Thread& thread, const Loader& loader, const Class& cls,
                       const std::string& earlier) {
  return raise(thread, Throwable::kLinkageError,
               "loader constraint violation: loader {} wants to load {} {}. {}", loader.description,
               kind_text(cls), cls.external_name(), earlier);
}

}  // namespace

Result<Class*> record_class(Thread& thread, Loader& loader, Class& cls) {
  std::unique_lock lock(mutex);
  if (Class* existing = loader.classes.find(cls.name)) return existing;
  if (Constraint* constraint = find_constraint(cls.name, loader)) {
    const Class* required = constraint->cls;
    if (required != nullptr && required != &cls) {
      lock.unlock();
      std::string earlier = fmt::format(
          "A different {} with the same name was previously loaded by {}. ({})",
          kind_text(*required), required->loader->description, origin_text(thread, *required));
      return raise_violation(thread, loader, cls, earlier);
    }
    constraint->cls = &cls;
  }
  loader.storage.keep_alive(cls);
  loader.classes.insert(cls);
  return &cls;
}

std::string_view constrain_loaders(const Loader& a, const Loader& b, std::string_view descriptor) {
  if (&a == &b) return {};
  std::string_view violated;
  auto constrain_type = [&](std::string_view type) {
    type.remove_prefix(type.find_first_not_of('['));
    if (violated.empty() && type[0] == 'L' && !constrain(a, b, type)) {
      violated = class_name_of(type);
    }
  };
  if (descriptor[0] != '(') {
    constrain_type(descriptor);
  } else {
    for_each_parameter(descriptor, constrain_type);
    constrain_type(return_descriptor(descriptor));
  }
  return violated;
}

void forget_dead_constraints() {
  auto is_dead = [](const Loader* loader) { return !loader->storage.is_live(); };
  for (auto& [name, constraints] : constraints_by_name) {
    for (Constraint& constraint : constraints) {
      std::erase_if(constraint.loaders, is_dead);
      if (constraint.cls != nullptr && is_dead(constraint.cls->loader)) constraint.cls = nullptr;
    }
    std::erase_if(constraints, [](const Constraint& each) { return each.loaders.size() < 2; });
  }
  std::erase_if(constraints_by_name, [](const auto& entry) { return entry.second.empty(); });
}

}  // namespace bromo
