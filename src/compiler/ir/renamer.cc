#include "compiler/ir/renamer.h"

namespace bromo::ir {

void Renamer::rename_uses(Node& user) {
  for (Node*& input : user.inputs) input = new_name_(input);
  user.state = renamed(user.state);
}

bool Renamer::changes(const FrameState& state) const {
  auto is_renamed = [&](Node* value) { return value != nullptr && new_name_(value) != value; };
  return std::ranges::any_of(state.values, is_renamed) ||
         std::ranges::any_of(state.objects, [&](const VirtualObject& object) {
           return std::ranges::any_of(object.fields, is_renamed, &VirtualObject::Field::value);
         });
}

FrameState* Renamer::renamed(FrameState* state) {
  if (state == nullptr) return nullptr;
  if (auto known = copies_.find(state); known != copies_.end()) return known->second;
  FrameState* caller = renamed(state->caller);
  if (caller == state->caller && !changes(*state)) return state;

  FrameState* copy = copies_[state] = arena_.make<FrameState>(*state);
  copy->caller = caller;
  copy->values = arena_.copy(copy->values);
  copy->objects = arena_.copy(copy->objects);
  for (Node*& value : copy->values) {
    if (value != nullptr) value = new_name_(value);
  }
  for (VirtualObject& object : copy->objects) {
    object.fields = arena_.copy(object.fields);
    for (VirtualObject::Field& field : object.fields) field.value = new_name_(field.value);
  }
  return copy;
}

}  // namespace bromo::ir
