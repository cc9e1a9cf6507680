#include "model/receiver_counts.h"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <new>
#include <vector>

#include "base/low_memory.h"
#include "model/class.h"
#include "model/class_storage.h"
#include "model/profile.h"

namespace bromo {
namespace {

// Never held across a safepoint.
std::mutex mutex;

std::vector<ReceiverCounts*>& free_tables() {
  static auto& tables = *new std::vector<ReceiverCounts*>;
  return tables;
}

ReceiverCounts* take_free_table() {
  std::vector<ReceiverCounts*>& tables = free_tables();
  if (tables.empty()) {
    auto* page = pointer_at<ReceiverCounts>(allocate_low_pages(kPageSize));
    if (page == nullptr) return nullptr;
    for (size_t i = 0; i < kPageSize / sizeof(ReceiverCounts); i++) tables.push_back(page + i);
  }
  ReceiverCounts* table = tables.back();
  tables.pop_back();
  return new (table) ReceiverCounts;
}

std::atomic_ref<uint32_t> second_cell(uint32_t* cells) {
  return std::atomic_ref(cells[Profile::kSecondClass]);
}

}  // namespace

ReceiverCounts* ReceiverCounts::find(uint32_t* cells) {
  uint32_t cell = second_cell(cells).load();
  if ((cell & Profile::kHasCounts) == 0) return nullptr;
  return pointer_at<ReceiverCounts>(cell & ~(alignof(ReceiverCounts) - 1));
}

ReceiverCounts* ReceiverCounts::of(uint32_t* cells) {
  std::lock_guard lock(mutex);
  if (ReceiverCounts* existing = find(cells)) return existing;
  uint32_t second = second_cell(cells).fetch_or(Profile::kSawMoreClasses);
  ReceiverCounts* table = take_free_table();
  if (table == nullptr) return nullptr;
  table->add(pointer_at<Class>(second & header::kClassMask), cells[Profile::kMisses]);
  second_cell(cells) = address_of(table) | Profile::kHasCounts | Profile::kSawMoreClasses;
  return table;
}

void ReceiverCounts::add(const Class* cls, uint32_t count) {
  auto entry = std::ranges::find_if(
      entries, [&](Entry each) { return each.cls == 0 || each.cls == address_of(cls); });
  if (cls == nullptr || entry == entries.end()) {
    others += count;
    return;
  }
  *entry = {static_cast<uint32_t>(address_of(cls)), entry->count + count};
}

void ReceiverCounts::forget_dead_classes() {
  auto dead = std::ranges::remove_if(entries, [](Entry entry) {
    return entry.cls != 0 && !pointer_at<Class>(entry.cls)->storage->is_live();
  });
  std::ranges::fill(dead, Entry{});
}

void ReceiverCounts::release() {
  std::lock_guard lock(mutex);
  free_tables().push_back(this);
}

}  // namespace bromo
