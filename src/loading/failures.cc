#include "loading/failures.h"

#include <atomic>
#include <map>
#include <mutex>

#include "model/class_storage.h"

namespace bromo {
namespace {

std::mutex mutex;
std::map<std::pair<const Class*, FailedStep>, Failure> failures;
std::atomic<bool> has_any = false;

}  // namespace

bool record_failure(const Class& cls, FailedStep step, Failure failure) {
  std::scoped_lock lock(mutex);
  auto [entry, is_new] = failures.try_emplace({&cls, step});
  if (is_new) entry->second = std::move(failure);
  has_any = true;
  return is_new;
}

const Failure* find_failure(const Class& cls, FailedStep step) {
  if (!has_any) return nullptr;
  std::scoped_lock lock(mutex);
  auto entry = failures.find({&cls, step});
  return entry != failures.end() ? &entry->second : nullptr;
}

void forget_dead_failures() {
  std::erase_if(failures, [](const auto& entry) { return !entry.first.first->storage->is_live(); });
}

}  // namespace bromo
