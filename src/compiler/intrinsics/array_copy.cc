// System.arraycopy and the cloning of arrays, as leaf calls.
#include "base/move_bytes.h"
#include "compiler/intrinsics/intrinsics.h"
#include "compiler/simplify/metadata.h"
#include "gc/barrier.h"

namespace bromo::ir {
namespace {

using enum Condition;

template <typename Element>
void copy_primitives(Array* from, int32_t from_index, Array* to, int32_t to_index, int32_t count) {
  move_bytes(from->data<uint8_t>() + from_index * sizeof(Element),
             to->data<uint8_t>() + to_index * sizeof(Element), count * sizeof(Element));
}

void copy_unchecked_references(Array* from, int32_t from_index, Array* to, int32_t to_index,
                               int32_t count) {
  copy_references(from->references() + from_index, to->references() + to_index, count);
}

Helper copier_for(BasicType element) {
  if (element == BasicType::kReference) return BROMO_HELPER(copy_unchecked_references);
  switch (size_in_bytes(element)) {
    case 1:
      return BROMO_HELPER(copy_primitives<uint8_t>);
    case 2:
      return BROMO_HELPER(copy_primitives<uint16_t>);
    case 4:
      return BROMO_HELPER(copy_primitives<uint32_t>);
    default:
      return BROMO_HELPER(copy_primitives<uint64_t>);
  }
}

Class* primitive_array_class(const Emitter& emit, const Node* array) {
  Class* cls = emit.info_of(array).cls;
  return cls != nullptr && cls->kind == ObjectKind::kPrimitiveArray ? cls : nullptr;
}

void require_range(IntrinsicCall& call, Class& cls, Node* array, Node* index, Node* count) {
  Emitter& emit = call.emit;
  call.require_non_null(array);
  call.require({kEqual, class_of(emit, array), call.graph().class_constant(&cls)});
  call.require({kGreaterOrEqual, index, call.graph().int_constant(0)});
  // The sum of two ints that are not negative does not wrap as an unsigned number.
  call.require({kBelowOrEqual, emit.binary(Opcode::kAdd, index, count), array_length(emit, array)});
}

bool array_copy(IntrinsicCall& call) {
  Node* from = call.argument(0);
  Node* from_index = call.argument(1);
  Node* to = call.argument(2);
  Node* to_index = call.argument(3);
  Node* count = call.argument(4);
  Node* zero = call.graph().int_constant(0);
  Class* cls = primitive_array_class(call.emit, from);
  if (cls == nullptr) cls = primitive_array_class(call.emit, to);
  if (cls == nullptr) return call_routine(call);
  call.require({kGreaterOrEqual, count, zero});
  require_range(call, *cls, from, from_index, count);
  require_range(call, *cls, to, to_index, count);
  call_leaf(call.emit, copier_for(cls->basic_type), Type::kVoid,
            {from, from_index, to, to_index, count});
  return true;
}

bool clone_array(IntrinsicCall& call) {
  Emitter& emit = call.emit;
  Node* original = call.argument(0);
  const Class* cls = emit.info_of(original).cls;
  if (cls == nullptr || !cls->is_array()) return false;
  Node* length = array_length(emit, original);
  Node* copy = new_array(emit, class_of(emit, original), cls->basic_type, length, call.state());
  copy->info = emit.info_of(original);
  Node* zero = call.graph().int_constant(0);
  call_leaf(emit, copier_for(cls->basic_type), Type::kVoid, {original, zero, copy, zero, length});
  return call.give(copy);
}

constexpr IntrinsicMethod kSystem[] = {{"arraycopy", "", array_copy}};
constexpr IntrinsicMethod kObject[] = {{"clone", "", clone_array}};
constexpr IntrinsicClass kClasses[] = {{"java/lang/System", kSystem},
                                       {"java/lang/Object", kObject}};

}  // namespace

std::span<const IntrinsicClass> array_copy_intrinsics() { return kClasses; }

}  // namespace bromo::ir
