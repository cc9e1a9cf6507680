#include "compiler/builder/heap_access.h"

#include "compiler/facts.h"
#include "compiler/final_fields.h"

namespace bromo::ir {

Place Place::of_field(Node* object, Field& field) {
  uint8_t flags = 0;
  if (field.flags.is_volatile()) flags |= Access::kOrdered;
  if (is_truly_final(field)) flags |= Access::kImmutable;
  if (field.holder->name == "java/lang/ref/Reference" && field.name() == "referent") {
    flags |= Access::kReferent;
  }
  auto offset = static_cast<int32_t>(field.offset);
  return {{offset, field.type, 0, Access::Kind::kField, flags}, object, nullptr, &field};
}

Place Place::of_element(Node* array, BasicType type, Node* index) {
  // `baload` serves both, and places of different types are taken never to overlap.
  if (type == BasicType::kBoolean) type = BasicType::kByte;
  auto offset = static_cast<int32_t>(Array::data_offset(type));
  auto scale = static_cast<uint8_t>(size_shift(type));
  return {{offset, type, scale, Access::Kind::kElement, 0}, array, index};
}

Node* new_access(Graph& graph, Opcode opcode, Type type, const Place& place,
                 std::initializer_list<Node*> operands) {
  Node* node = graph.new_node(opcode, type);
  node->inputs.reserve(graph.arena(), operands.size() + (place.index == nullptr ? 1 : 2));
  for (Node* operand : operands) node->inputs.push_back(graph.arena(), operand);
  node->inputs.push_back(graph.arena(), place.base);
  if (place.index != nullptr) node->inputs.push_back(graph.arena(), place.index);
  node->access = place.access;
  node->field = place.field;
  return node;
}

Node* load(Emitter& emit, const Place& place, ReferenceInfo info) {
  Node* node = new_access(emit.graph(), Opcode::kLoad, type_of(place.access.type), place);
  node->info = info;
  return emit.add(node);
}

void store(Emitter& emit, const Place& place, Node* value) {
  Node* node = new_access(emit.graph(), Opcode::kStore, Type::kVoid, place, {value});
  node->access.flags &= ~Access::kReferent;
  emit.add(node);
}

void fence(Emitter& emit, Opcode opcode) { emit.add(emit.graph().new_node(opcode, Type::kVoid)); }

Node* array_length(Emitter& emit, Node* array) {
  return emit.unary(Opcode::kArrayLength, Type::kInt, array);
}

Node* new_instance(Emitter& emit, Class& cls, FrameState* state) {
  Graph& graph = emit.graph();
  Node* node = graph.new_node(Opcode::kNew, Type::kReference, {graph.class_constant(&cls)});
  node->info = {&cls, true, true};
  node->state = state;
  return emit.add(node);
}

Node* new_array(Emitter& emit, Node* cls, BasicType element, Node* length, FrameState* state) {
  Node* node = emit.graph().new_node(Opcode::kNewArray, Type::kReference, {cls, length});
  node->access.type = element;
  node->info.is_non_null = true;
  if (cls->is(Opcode::kClassConstant)) node->info = {cls->cls, true, true};
  node->state = state;
  return emit.add(node);
}

Node* call_leaf(Emitter& emit, Helper helper, Type type, std::initializer_list<Node*> arguments) {
  Node* node = emit.graph().new_node(Opcode::kCallLeaf, type, arguments);
  node->helper = helper;
  return emit.add(node);
}

}  // namespace bromo::ir
