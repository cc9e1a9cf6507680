#include "loading/loaders/class_table.h"

namespace bromo {

Class* ClassTable::find(std::string_view name) const {
  const Slots* slots = searched_.load(std::memory_order_acquire);
  if (slots == nullptr) return nullptr;
  uint32_t hash = class_name_hash(name);
  size_t mask = slots->classes.size() - 1;
  for (uint32_t index = hash;; index++) {
    const Slot& slot = slots->classes[index & mask];
    Class* cls = slot.cls.load_acquire();
    if (cls == nullptr || (slot.hash == hash && cls->name == name)) return cls;
  }
}

void ClassTable::insert(Class& cls) {
  count_++;
  if (slots_ == nullptr || 2 * count_ > slots_->classes.size()) grow();
  slots_->insert({&cls, cls.hash});
}

void ClassTable::Slots::insert(Slot added) {
  size_t mask = classes.size() - 1;
  uint32_t index = added.hash;
  while (classes[index & mask].cls != nullptr) index++;
  classes[index & mask].hash = added.hash;
  classes[index & mask].cls.store_release(added.cls);
}

void ClassTable::grow() {
  constexpr size_t kFirstSize = 16;
  constexpr size_t kGrowth = 4;
  auto larger = std::make_unique<Slots>();
  larger->classes.resize(slots_ == nullptr ? kFirstSize : kGrowth * slots_->classes.size());
  if (slots_ != nullptr) {
    for (Slot slot : slots_->classes) {
      if (slot.cls != nullptr) larger->insert(slot);
    }
  }
  larger->outgrown = std::move(slots_);
  slots_ = std::move(larger);
  searched_.store(slots_.get(), std::memory_order_release);
}

}  // namespace bromo
