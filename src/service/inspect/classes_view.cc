// The loaders, their classes, and the methods that the stepper can stop in.
#include <deque>
#include <map>
#include <set>

#include "classfile/descriptor.h"
#include "loading/loader.h"
#include "loading/loaders/loader_state.h"
#include "loading/unloading.h"
#include "service/inspect/views.h"
#include "service/loader_classes.h"
#include "threads/safepoint.h"

namespace bromo::inspector {
namespace {

constexpr size_t kMostLoaders = 200;
constexpr size_t kMostClassesOfLoader = 100;
constexpr size_t kMostUnloaded = 100;
constexpr size_t kMostSuggestions = 50;

// In the order of ClassState.
constexpr std::string_view kStateNames[] = {"loaded", "linked", "initializing", "failed",
                                            "initialized"};

struct UnloadedClass {
  std::string name, loader;
};

// Newest first. Used only in a pause.
std::deque<UnloadedClass>& unloaded_classes() {
  static std::deque<UnloadedClass> classes;
  return classes;
}

void note_dead_classes() {
  for_each_class([](Class& cls) {
    if (cls.storage->is_live() || cls.is_array() || cls.is_version()) return;
    unloaded_classes().push_front({cls.external_name(), cls.loader->description});
    if (unloaded_classes().size() > kMostUnloaded) unloaded_classes().pop_back();
  });
}

JsonObject describe_class(const Class& cls) {
  return JsonObject()
      .add("name", cls.external_name())
      .add("state", kStateNames[to_number(cls.state.load())])
      .add("cached", !cls.owns_shape);
}

JsonObject describe_loader(Thread& thread, const Loader& loader,
                           std::span<const Class* const> classes, std::string_view filter) {
  const std::string internal_filter = to_slashed(filter);
  JsonArray shown;
  size_t matches = 0;
  for (const Class* cls : classes) {
    if (cls->name.find(internal_filter) == std::string_view::npos) continue;
    if (++matches <= kMostClassesOfLoader) shown.add(describe_class(*cls));
  }
  return JsonObject()
      .add("id", address_of(&loader))
      .add("parent", loader.is_boot() ? 0 : address_of(&parent_of(thread, loader)))
      .add("name", loader.description)
      .add("count", classes.size())
      .add("matches", matches)
      .add("classes", shown);
}

// Breadth first, so that each loader that is shown has its parent shown.
std::vector<const Loader*> first_loaders(Thread& thread, const LoaderClasses& all) {
  std::multimap<const Loader*, const Loader*> children;
  for (const auto& [loader, classes] : all) {
    if (!loader->is_boot()) children.emplace(&parent_of(thread, *loader), loader);
  }
  std::vector<const Loader*> chosen = {&boot_loader()};
  for (size_t i = 0; i < chosen.size(); i++) {
    auto [child, end] = children.equal_range(chosen[i]);
    for (; child != end && chosen.size() < kMostLoaders; ++child) chosen.push_back(child->second);
  }
  return chosen;
}

void add_method_labels(const Class& cls, std::string_view typed, std::set<std::string>& labels) {
  const std::string name = cls.external_name();
  if (name.find(typed) == std::string::npos && !typed.starts_with(name + ".")) return;
  for (const Method& method : cls.methods) {
    if (labels.size() == kMostSuggestions || method.shape->code.empty()) continue;
    if (std::string label = method_label(method); label.find(typed) != std::string::npos) {
      labels.insert(std::move(label));
    }
  }
}

}  // namespace

JsonObject methods_view(Thread& thread, std::string_view typed) {
  const WorldStopped pause(thread);
  std::set<std::string> labels;
  for (const bool is_library : {false, true}) {
    if (is_library && typed.empty()) break;
    for_each_class([&](Class& cls) {
      if (labels.size() == kMostSuggestions || cls.is_hidden) return;
      if (cls.loader->is_boot_or_platform() == is_library) add_method_labels(cls, typed, labels);
    });
  }
  JsonArray methods;
  for (const std::string& label : labels) methods.add(label);
  return JsonObject().add("methods", methods);
}

JsonObject classes_view(Thread& thread, std::string_view filter) {
  static constinit bool is_listening = false;
  const WorldStopped pause(thread);
  if (!std::exchange(is_listening, true)) add_unloading_listener(note_dead_classes);

  const LoaderClasses all = classes_by_loader(pause);
  JsonArray loaders, unloaded;
  for (const Loader* loader : first_loaders(thread, all)) {
    loaders.add(describe_loader(thread, *loader, all.at(loader), filter));
  }
  for (const auto& [name, loader] : unloaded_classes()) {
    if (name.find(filter) == std::string::npos) continue;
    unloaded.add(JsonObject().add("name", name).add("loader", loader));
  }
  return JsonObject()
      .add("loadedCount", loading_counts().loaded)
      .add("unloadedCount", loading_counts().unloaded)
      .add("loaderCount", all.size())
      .add("loaders", loaders)
      .add("unloaded", unloaded);
}

}  // namespace bromo::inspector
