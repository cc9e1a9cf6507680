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
  has_any = true;
  return failures.try_emplace({&cls, step}, std::move(failure)).second;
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
