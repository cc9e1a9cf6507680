#include "model/class.h"

#include "classfile/descriptor.h"

namespace bromo {

Method* Class::find_method(const MemberKey& key) const {
  if (methods.empty()) return nullptr;
  for (uint32_t slot = key.hash;; slot++) {
    auto [position, tag] = method_index[slot & method_index_mask];
    if (position == 0) return nullptr;
    if (tag != MethodSlot::tag_of(key.hash)) continue;
    if (key.matches(shape->methods[position - 1])) return &methods[position - 1];
  }
}

Method* Class::find_method(std::string_view method_name, std::string_view descriptor) const {
  return find_method(MemberKey(method_name, descriptor));
}

Field* Class::find_field(const MemberKey& key) const {
  for (Field& field : fields) {
    if (key.matches(*field.shape) && !field.is_injected) return &field;
  }
  return nullptr;
}

Field* Class::find_field(std::string_view field_name, std::string_view descriptor) const {
  return find_field(MemberKey(field_name, descriptor));
}

Field* Class::find_field(std::string_view field_name) const {
  for (Field& field : fields) {
    if (field.name() == field_name) return &field;
  }
  return nullptr;
}

const Class& Class::element() const { return is_array() ? component->element() : *this; }

Class& Class::element() { return is_array() ? component->element() : *this; }

std::string Class::external_name() const {
  std::string dotted = to_dotted(name);
  if (element().is_hidden) dotted[dotted.rfind('+')] = '/';
  return dotted;
}

std::string Class::source_name() const {
  return is_array() ? component->source_name() + "[]" : external_name();
}

std::string Class::descriptor() const {
  if (is_array()) return std::string(name);
  if (is_primitive()) return {descriptor_char(basic_type)};
  return "L" + std::string(name) + ";";
}

}  // namespace bromo
