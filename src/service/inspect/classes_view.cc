#include <deque>
#include <map>

#include "loading/loader.h"
#include "loading/loaders/loader_state.h"
#include "loading/unloading.h"
#include "service/inspect/views.h"
#include "threads/safepoint.h"

namespace bromo::inspector {
namespace {

constexpr size_t kMostLoaders = 200;
constexpr size_t kMostClassesOfLoader = 100;
constexpr size_t kMostUnloaded = 100;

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

struct LoaderSummary {
  size_t class_count = 0, match_count = 0;
  JsonArray matches;
};

std::map<const Loader*, LoaderSummary> summarize_loaders(Thread& thread, std::string_view filter) {
  std::map<const Loader*, LoaderSummary> loaders;
  for_each_class([&](Class& cls) {
    if (cls.shape == nullptr || cls.is_version()) return;
    if (loaders.size() >= kMostLoaders && !loaders.contains(cls.loader)) return;
    LoaderSummary& summary = loaders[cls.loader];
    summary.class_count++;
    const std::string name = cls.external_name();
    if (name.find(filter) == std::string::npos) return;
    if (++summary.match_count > kMostClassesOfLoader) return;
    summary.matches.add(
        JsonObject().add("name", name).add("state", kStateNames[to_number(cls.state.load())]));
  });
  return loaders;
}

// A parent belongs in the tree even if it has defined nothing.
void add_ancestors(Thread& thread, std::map<const Loader*, LoaderSummary>& loaders) {
  std::vector<const Loader*> pending;
  for (const auto& [loader, summary] : loaders) pending.push_back(loader);
  while (!pending.empty()) {
    const Loader* parent = &parent_of(thread, *pending.back());
    pending.pop_back();
    if (loaders.try_emplace(parent).second) pending.push_back(parent);
  }
}

}  // namespace

JsonObject classes_view(Thread& thread, std::string_view filter) {
  static constinit bool is_listening = false;
  const WorldStopped pause(thread);
  if (!std::exchange(is_listening, true)) add_unloading_listener(note_dead_classes);

  std::map<const Loader*, LoaderSummary> summaries = summarize_loaders(thread, filter);
  add_ancestors(thread, summaries);
  JsonArray loaders, unloaded;
  for (const auto& [loader, summary] : summaries) {
    loaders.add(JsonObject()
                    .add("id", address_of(loader))
                    .add("parent", loader->is_boot() ? 0 : address_of(&parent_of(thread, *loader)))
                    .add("name", loader->description)
                    .add("count", summary.class_count)
                    .add("matches", summary.match_count)
                    .add("classes", summary.matches));
  }
  for (const auto& [name, loader] : unloaded_classes()) {
    if (name.find(filter) == std::string::npos) continue;
    unloaded.add(JsonObject().add("name", name).add("loader", loader));
  }
  return JsonObject()
      .add("loadedCount", loading_counts().loaded)
      .add("unloadedCount", loading_counts().unloaded)
      .add("loaders", loaders)
      .add("unloaded", unloaded);
}

}  // namespace bromo::inspector
