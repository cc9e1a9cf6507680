#include "loading/unloading.h"

#include <malloc.h>

#include <atomic>
#include <unordered_set>
#include <vector>

#include "base/log.h"
#include "loading/building/definition.h"
#include "loading/failures.h"
#include "loading/identities.h"
#include "loading/loaders/loader_state.h"
#include "loading/loaders/namespaces.h"
#include "loading/loading_totals.h"
#include "loading/sources/class_path.h"

namespace bromo {
namespace {

// A trim takes some milliseconds.
constexpr uint64_t kShapeBytesBetweenTrims = 8 * kMB;

std::vector<void (*)()> listeners;
std::atomic<uint64_t> unloaded_bytes_at_last_trim = 0;

bool is_loader_storage(const ClassStorage& storage) {
  return &storage.loader().storage == &storage;
}

void forget_dead_subclasses(Class& cls) {
  Low<Class>* link = &cls.first_subclass;
  while (Class* subclass = *link) {
    if (subclass->storage->is_live()) {
      link = &subclass->next_sibling;
    } else {
      *link = subclass->next_sibling;
    }
  }
}

void retire_classes(const std::vector<ClassStorage*>& dead) {
  std::unordered_set<Class*> live_superclasses;
  for (ClassStorage* storage : dead) {
    storage->for_each_class([&](Class& cls) {
      if (cls.shape == nullptr || cls.is_version()) return;
      if (cls.super->storage->is_live()) live_superclasses.insert(cls.super);
      count_unloaded_class();
      loading_totals.unloaded_bytes += cls.shape->size;
      if (is_logged(LogTag::kClassUnload)) {
        log(LogTag::kClassUnload, "unloading class {} {:#018x}", cls.external_name(),
            address_of(&cls));
      }
    });
  }
  for (Class* super : live_superclasses) forget_dead_subclasses(*super);
}

void forget_references_to_dead() {
  for (auto* forget : listeners) forget();
  forget_dead_class_paths();
  forget_dead_constraints();
  forget_dead_failures();
  forget_dead_identities();
  for_each_class_storage([](ClassStorage& storage) {
    if (storage.is_live() && is_loader_storage(storage)) forget_dead_modules(storage.loader());
  });
}

// A hidden class's storage refers to its loader, so the loaders go last.
void delete_storages(const std::vector<ClassStorage*>& dead) {
  std::vector<Loader*> loaders;
  for (ClassStorage* storage : dead) {
    if (is_loader_storage(*storage)) {
      loaders.push_back(&storage->loader());
    } else {
      delete storage;
    }
  }
  for (Loader* loader : loaders) delete loader;
}

}  // namespace

void add_unloading_listener(void (*forget)()) { listeners.push_back(forget); }

// A shape goes back to the malloc arena of the thread that loaded it. Where threads come and go, as
// in a server that redeploys, every arena would in time keep room for a whole application.
void release_unloaded_memory() {
  const uint64_t unloaded = loading_totals.unloaded_bytes;
  if (unloaded_bytes_at_last_trim.exchange(unloaded) != unloaded) malloc_trim(0);
}

void unload_dead_classes() {
  std::vector<ClassStorage*> dead;
  for_each_class_storage([&](ClassStorage& storage) {
    if (!storage.is_live()) dead.push_back(&storage);
  });
  if (!dead.empty()) {
    forget_references_to_dead();
    retire_classes(dead);
    delete_storages(dead);
    const uint64_t untrimmed = loading_totals.unloaded_bytes - unloaded_bytes_at_last_trim;
    if (untrimmed >= kShapeBytesBetweenTrims) release_unloaded_memory();
  }
  for_each_class_storage([](ClassStorage& storage) { storage.clear_mark(); });
}

}  // namespace bromo
