#include "loading/identities.h"

#include <mutex>
#include <unordered_map>

#include "base/digest.h"
#include "model/class_storage.h"

namespace bromo {
namespace {

// Code is worth saving only for the first few copies of a class, and the search for a free identity
// must stay short when a program defines thousands.
constexpr uint64_t kMostCopies = 64;

std::mutex mutex;
std::unordered_map<uint64_t, Class*> classes;

// Zero if a supertype has no identity.
uint64_t first_identity(const Class& cls) {
  // Compiled code takes precautions only against the unloading of classes that can be unloaded.
  Digest digest =
      combine(cls.fingerprint, cls.is_trusted, cls.is_hidden, cls.storage->is_permanent());
  // Overriding depends on run-time packages (JVMS 5.4.5).
  for (const Class* super = cls.super; super != nullptr; super = super->super) {
    if (super->identity == 0) return 0;
    digest = combine(digest, super->identity, super->loader == cls.loader);
  }
  for (const Class* interface : cls.interfaces) {
    if (interface->identity == 0) return 0;
    digest = combine(digest, interface->identity);
  }
  return digest.low;
}

}  // namespace

void assign_identity(Class& cls) {
  uint64_t first = first_identity(cls);
  if (first == 0) return;
  std::lock_guard lock(mutex);
  for (uint64_t copy = 0; copy < kMostCopies && cls.identity == 0; copy++) {
    if (classes.try_emplace(first + copy, &cls).second) cls.identity = first + copy;
  }
}

void withdraw_identity(Class& cls) {
  std::lock_guard lock(mutex);
  classes.erase(std::exchange(cls.identity, 0));
}

void forget_dead_identities() {
  std::lock_guard lock(mutex);
  std::erase_if(classes, [](const auto& entry) { return !entry.second->storage->is_live(); });
}

Class* class_with_identity(uint64_t identity) {
  std::lock_guard lock(mutex);
  auto found = classes.find(identity);
  return found == classes.end() ? nullptr : found->second;
}

}  // namespace bromo
