#include "runtime/compiled/site_state.h"

#include <algorithm>

namespace bromo {

SiteState::SiteState(const CompiledMethod& code, Address pc) {
  SiteReader record = code.record_at(pc);
  header = record.read_header();
  record.skip_references();

  objects.resize(record.read_number());
  for (RemovedObject& object : objects) {
    object.cls = pointer_at<Class>(code.address(record.read_number()));
    object.length = static_cast<int32_t>(record.read_number());
    object.fields.resize(record.read_number());
    for (RemovedField& field : object.fields) {
      field.offset = record.read_number();
      field.type = static_cast<BasicType>(record.read_number());
      field.value = values.size();
      values.push_back(record.read_value());
    }
  }

  for (int32_t index = header.scope; index != Scope::kNoCaller; index = code.scope(index).caller) {
    Activation activation{code.scope(index), static_cast<uint32_t>(values.size())};
    for (uint32_t i = 0; i < activation.slot_count() + activation.scope.lock_count; i++) {
      values.push_back(record.read_value());
    }
    activations.push_back(activation);
  }
  std::ranges::reverse(activations);
}

uint32_t SiteState::held_lock_count() const {
  uint32_t count = header.kind == SiteKind::kLock || header.kind == SiteKind::kEntryLock ? 1 : 0;
  for (const Activation& activation : activations) {
    auto locks = std::span(values).subspan(activation.first_lock(), activation.scope.lock_count);
    count += std::ranges::count(locks, StoredValue::Kind::kNothing, &StoredValue::kind);
  }
  return count;
}

}  // namespace bromo
