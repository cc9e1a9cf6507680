#include "loading/loaders/class_table.h"

namespace bromo {

Class* ClassTable::find(std::string_view name) const {
  const Slots* slots = searched_.load(std::memory_order_acquire);
  if (slots == nullptr) return nullptr;
  uint32_t hash = class_name_hash(name);
  size_t mask = slots->classes.size() - 1;
  for (uint32_t slot = hash;; slot++) {
    Class* cls = slots->classes[slot & mask].load_acquire();
    if (cls == nullptr || (cls->hash == hash && cls->name == name)) return cls;
  }
}

void ClassTable::insert(Class& cls) {
  count_++;
  if (slots_ == nullptr || 2 * count_ > slots_->classes.size()) grow();
  slots_->insert(cls);
}

void ClassTable::Slots::insert(Class& cls) {
  size_t mask = classes.size() - 1;
  uint32_t slot = cls.hash;
  while (classes[slot & mask] != nullptr) slot++;
  classes[slot & mask].store_release(&cls);
}

void ClassTable::grow() {
  constexpr size_t kFirstSize = 16;
  constexpr size_t kGrowth = 4;
  auto larger = std::make_unique<Slots>();
  larger->classes.resize(slots_ == nullptr ? kFirstSize : kGrowth * slots_->classes.size());
  if (slots_ != nullptr) {
    for (Class* cls : slots_->classes) {
      if (cls != nullptr) larger->insert(*cls);
    }
  }
  larger->outgrown = std::move(slots_);
  slots_ = std::move(larger);
  searched_.store(slots_.get(), std::memory_order_release);
}

}  // namespace bromo
