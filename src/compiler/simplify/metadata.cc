#include "compiler/simplify/metadata.h"

#include "model/class.h"

namespace bromo::ir {
namespace {

Node* new_load(Emitter& emit, BasicType type, Node* base, size_t offset, uint8_t flags) {
  Node* load = emit.graph().new_node(Opcode::kLoad, type_of(type), {base});
  load->access = {static_cast<int32_t>(offset), type, 0, Access::Kind::kRaw, flags};
  return load;
}

}  // namespace

Node* load_immutable(Emitter& emit, BasicType type, Node* base, size_t offset) {
  return emit.add(new_load(emit, type, base, offset, Access::kImmutable));
}

Node* load_raw(Emitter& emit, BasicType type, Node* base, size_t offset) {
  return emit.add(new_load(emit, type, base, offset, 0));
}

Node* load_root(Emitter& emit, Node* base, size_t offset, ReferenceInfo info) {
  Node* load = new_load(emit, BasicType::kReference, base, offset,
                        Access::kImmutable | Access::kUncompressed);
  load->info = info;
  return emit.add(load);
}

Node* class_of(Emitter& emit, Node* object) {
  return emit.unary(Opcode::kLoadClass, Type::kInt, object);
}

Node* component_of(Emitter& emit, Node* array_class) {
  if (array_class->is(Opcode::kClassConstant) && array_class->cls->is_array()) {
    return emit.graph().class_constant(array_class->cls->component);
  }
  return load_immutable(emit, BasicType::kInt, array_class, offsetof(Class, component));
}

Node* load_mirror(Emitter& emit, Node* cls, Class* class_class) {
  Node* slot = load_immutable(emit, BasicType::kInt, cls, offsetof(Class, mirror_slot));
  return load_root(emit, slot, 0, {class_class, true, true});
}

Node* class_behind(const Node* mirror) {
  if (!mirror->is(Opcode::kLoad) || !mirror->access.has(Access::kUncompressed)) return nullptr;
  const Node* slot = mirror->base();
  bool is_mirror_slot = slot->is(Opcode::kLoad) && slot->type == Type::kInt &&
                        slot->access.offset == offsetof(Class, mirror_slot);
  return is_mirror_slot ? slot->base() : nullptr;
}

}  // namespace bromo::ir
