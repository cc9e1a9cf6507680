// System.arraycopy and Object.clone. Most instances are copied in line, as are a few elements whose
// number is known. The rest are leaf calls.
#include <bit>
#include <vector>

#include "base/move_bytes.h"
#include "compiler/intrinsics/intrinsics.h"
#include "compiler/simplify/metadata.h"
#include "gc/barrier.h"
#include "objects/buffer_allocation.h"

namespace bromo::ir {
namespace {

using enum Condition;

constexpr int64_t kLongestInLine = 32;     // In bytes.
constexpr int64_t kMostClonedInLine = 12;  // In elements, as of an enum's `values()`.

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

bool is_reference_array(const Emitter& emit, const Node* array) {
  Class* cls = emit.info_of(array).cls;
  return cls != nullptr && cls->kind == ObjectKind::kReferenceArray;
}

void require_class(IntrinsicCall& call, Node* array, Class& cls) {
  call.require_non_null(array);
  call.require({kEqual, class_of(call.emit, array), call.graph().class_constant(&cls)});
}

void require_range(IntrinsicCall& call, Node* array, Node* index, Node* count) {
  Emitter& emit = call.emit;
  call.require({kGreaterOrEqual, index, call.zero()});
  // The sum of two ints that are not negative does not wrap as an unsigned number.
  call.require({kBelowOrEqual, emit.binary(Opcode::kAdd, index, count), array_length(emit, array)});
}

// In pieces of up to a word, the last of which may overlap the one before. All are read first.
void copy_in_line(IntrinsicCall& call, BasicType element, uint32_t size) {
  constexpr BasicType kPieces[] = {BasicType::kByte, BasicType::kShort, BasicType::kInt,
                                   BasicType::kLong};
  uint32_t width = std::bit_floor(std::min<uint32_t>(size, sizeof(uint64_t)));
  auto piece = [&](size_t array_argument, uint32_t offset) {
    Place place = Place::of_element(call.argument(array_argument), element,
                                    call.argument(array_argument + 1));
    place.access.offset += static_cast<int32_t>(std::min(offset, size - width));
    if (std::countr_zero(width) == size_shift(element)) return place;
    place.access.type = kPieces[std::countr_zero(width)];
    place.access.kind = Access::Kind::kRaw;
    return place;
  };
  std::vector<Node*> values;
  for (uint32_t at = 0; at < size; at += width) values.push_back(load(call.emit, piece(0, at)));
  for (uint32_t at = 0; at < size; at += width) store(call.emit, piece(2, at), values[at / width]);
}

// Both arrays are known to hold such elements.
void copy_elements(IntrinsicCall& call, BasicType element) {
  Node* from = call.argument(0);
  Node* from_index = call.argument(1);
  Node* to = call.argument(2);
  Node* to_index = call.argument(3);
  Node* count = call.argument(4);
  call.require({kGreaterOrEqual, count, call.zero()});
  require_range(call, from, from_index, count);
  require_range(call, to, to_index, count);
  if (count->is(Opcode::kConstant) && element != BasicType::kReference) {
    int64_t size = count->bits * size_in_bytes(element);
    if (size >= 0 && size <= kLongestInLine) return copy_in_line(call, element, size);
  }
  call_leaf(call.emit, copier_for(element), Type::kVoid, {from, from_index, to, to_index, count});
}

bool array_copy(IntrinsicCall& call) {
  Emitter& emit = call.emit;
  Node* from = call.argument(0);
  Node* to = call.argument(2);
  if (from == to && is_reference_array(emit, from)) {
    call.require_non_null(from);
    copy_elements(call, BasicType::kReference);
    return true;
  }
  Class* cls = primitive_array_class(emit, from);
  if (cls == nullptr) cls = primitive_array_class(emit, to);
  if (cls == nullptr) return call_routine(call);
  require_class(call, from, *cls);
  require_class(call, to, *cls);
  copy_elements(call, cls->basic_type);
  return true;
}

bool clone_array(IntrinsicCall& call, BasicType element) {
  Emitter& emit = call.emit;
  Node* original = call.argument(0);
  Node* length = array_length(emit, original);
  Node* copy = new_array(emit, class_of(emit, original), element, length, call.state());
  copy->info = emit.info_of(original);
  if (length->is(Opcode::kConstant) && length->bits <= kMostClonedInLine) {
    for (int32_t i = 0; i < length->bits; i++) {
      Node* index = call.graph().int_constant(i);
      store(emit, Place::of_element(copy, element, index),
            load(emit, Place::of_element(original, element, index)));
    }
    return call.give(copy);
  }
  Node* zero = call.zero();
  call_leaf(emit, copier_for(element), Type::kVoid, {original, zero, copy, zero, length});
  return call.give(copy);
}

Object* clone_in_buffer(Thread* thread, Object* original) {
  Object* copy = allocate_instance_in_buffer(*thread, *original->cls());
  if (copy != nullptr) copy_object_contents(original, copy);
  return copy;
}

bool clone_any_subclass(IntrinsicCall& call) {
  constexpr float kHasRoom = 0.99F;
  Node* copy = call_leaf(call.emit, BROMO_HELPER(clone_in_buffer), Type::kReference,
                         {call.thread(), call.argument(0)});
  call.expect({kNotEqual, copy, call.graph().null()}, kHasRoom);
  return call.give(copy);
}

// Guesses that the object is of just the class that it is known to have. Escape analysis sees
// through the copy, since it goes field by field.
bool clone_in_line(IntrinsicCall& call, Class& cls) {
  Emitter& emit = call.emit;
  Node* original = call.argument(0);
  require_class(call, original, cls);
  Node* copy = new_instance(emit, cls, call.state());
  for (Class* holder = &cls; holder != nullptr; holder = holder->super) {
    for (Field& field : holder->fields) {
      if (field.is_static()) continue;
      Place to = Place::of_field(copy, field);
      to.access.flags &= ~Access::kOrdered;
      store(emit, to, load(emit, Place::of_field(original, field)));
    }
  }
  return call.give(copy);
}

bool clone_instance(IntrinsicCall& call, Class& cls) {
  constexpr uint32_t kLargestInLine = 160;
  Class* cloneable = call.facts.find_class(*call.method.holder, "Ljava/lang/Cloneable;");
  if (cls.kind != ObjectKind::kPlain || cloneable == nullptr || !cls.is_subtype_of(*cloneable)) {
    return false;
  }
  bool may_guess = !call.has_failed_before || call.emit.info_of(call.argument(0)).is_exact;
  bool is_simple = may_guess && cls.instance_size <= kLargestInLine &&
                   call.facts.is_initialized(cls) && cls.is_quick_to_allocate;
  return is_simple ? clone_in_line(call, cls) : clone_any_subclass(call);
}

bool clone(IntrinsicCall& call) {
  Class* cls = call.emit.info_of(call.argument(0)).cls;
  if (cls == nullptr) return false;
  return cls->is_array() ? clone_array(call, cls->basic_type) : clone_instance(call, *cls);
}

constexpr IntrinsicMethod kSystem[] = {{"arraycopy", "", array_copy}};
constexpr IntrinsicMethod kObject[] = {{"clone", "", clone}};
constexpr IntrinsicClass kClasses[] = {{"java/lang/System", kSystem},
                                       {"java/lang/Object", kObject}};

}  // namespace

std::span<const IntrinsicClass> array_copy_intrinsics() { return kClasses; }

}  // namespace bromo::ir
