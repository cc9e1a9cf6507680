#include "model/profile.h"

#include <new>
#include <utility>

#include "model/class.h"
#include "model/class_storage.h"
#include "model/method_data.h"

namespace bromo {

Profile* Profile::find(const Method& method) {
  MethodData* data = method.lazy_data.load(std::memory_order_acquire);
  return data == nullptr ? nullptr : data->profile.load(std::memory_order_acquire);
}

Profile* Profile::of(Method& method) {
  if (Profile* existing = find(method)) return existing;
  size_t size = sizeof(Profile) + method.shape->code.size() * sizeof(uint32_t);
  void* memory = method.holder->storage->allocate(size);
  if (memory == nullptr) return nullptr;
  auto* fresh = new (memory) Profile;
  Profile* winner = nullptr;
  return method.data().profile.compare_exchange_strong(winner, fresh) ? fresh : winner;
}

std::string_view name_of(TrapReason reason) {
  static constexpr char kNames[][20] = {
      "null_check",  "range_check",         "division_by_zero", "class_cast",
      "array_store", "negative_array_size", "unlinked",         "uninitialized",
      "unreached",   "unexpected_class",    "unexpected_null",  "hoisted_check",
      "loop_limit",  "intrinsic",           "unbalanced_lock",  "exception"};
  static_assert(std::size(kNames) == to_number(TrapReason::kException) + 1);
  return kNames[to_number(reason)];
}

TrapHistory::~TrapHistory() {
  for (Entry* entry = first_; entry != nullptr;) delete std::exchange(entry, entry->next);
}

void TrapHistory::record(Bci bci, TrapReason reason) {
  if (contains(bci, reason)) return;
  auto* entry = new Entry{bci, reason, first_.load()};
  while (!first_.compare_exchange_weak(entry->next, entry)) {
  }
}

bool TrapHistory::contains(Bci bci, TrapReason reason) const {
  for (const Entry* entry = first_; entry != nullptr; entry = entry->next) {
    if (entry->bci == bci && entry->reason == reason) return true;
  }
  return false;
}

uint32_t TrapHistory::count(TrapReason reason) const {
  uint32_t places = 0;
  for (const Entry* entry = first_; entry != nullptr; entry = entry->next) {
    if (entry->reason == reason) places++;
  }
  return places;
}

}  // namespace bromo
