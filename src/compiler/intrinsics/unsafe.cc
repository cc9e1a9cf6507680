// The loads, stores, atomic operations and fences of jdk.internal.misc.Unsafe. Their names have the
// form <operation><type><ordering>, such as getAndAddLongAcquire.
#include <array>
#include <optional>

#include "base/move_bytes.h"
#include "compiler/intrinsics/intrinsics.h"
#include "compiler/simplify/types.h"
#include "runtime/unsafe_faults.h"

namespace bromo::ir {
namespace {

using enum Opcode;

constexpr int64_t kWordSize = sizeof(uint64_t);

struct Operation {
  Opcode opcode;
  BasicType type;
  std::string_view ordering;
};

template <typename Value>
struct Word {
  std::string_view text;
  Value value;
};

// A word comes before any that is its prefix.
constexpr Word<Opcode> kVerbs[] = {{"compareAndSet", kCompareAndSet},
                                   {"weakCompareAndSet", kCompareAndSet},
                                   {"compareAndExchange", kCompareAndExchange},
                                   {"getAndSet", kExchange},
                                   {"getAndAdd", kFetchAdd},
                                   {"get", kLoad},
                                   {"put", kStore}};
constexpr Word<BasicType> kTypes[] = {{"Int", BasicType::kInt},
                                      {"Long", BasicType::kLong},
                                      {"Reference", BasicType::kReference},
                                      {"Byte", BasicType::kByte},
                                      {"Short", BasicType::kShort},
                                      {"Char", BasicType::kChar},
                                      {"Float", BasicType::kFloat},
                                      {"Double", BasicType::kDouble},
                                      {"Boolean", BasicType::kBoolean}};

template <typename Value, size_t kCount>
std::optional<Value> take_word(std::string_view& name, const Word<Value> (&words)[kCount]) {
  for (const Word<Value>& word : words) {
    if (!name.starts_with(word.text)) continue;
    name.remove_prefix(word.text.size());
    return word.value;
  }
  return std::nullopt;
}

std::optional<Operation> parse_name(std::string_view name) {
  std::optional<Opcode> opcode = take_word(name, kVerbs);
  std::optional<BasicType> type = take_word(name, kTypes);
  if (!opcode || !type) return std::nullopt;
  bool is_whole_word =
      type == BasicType::kInt || type == BasicType::kLong || type == BasicType::kReference;
  if (opcode != kLoad && opcode != kStore && !is_whole_word) return std::nullopt;
  return Operation{*opcode, *type, name};
}

// Beyond the object and the offset.
size_t operand_count_of(Opcode opcode) {
  if (opcode == kLoad) return 0;
  return opcode == kCompareAndSet || opcode == kCompareAndExchange ? 2 : 1;
}

Field* field_at(Class* cls, int64_t offset, BasicType type) {
  for (; cls != nullptr; cls = cls->super) {
    for (Field& field : cls->fields) {
      if (!field.is_static() && field.offset == offset && field.type == type) return &field;
    }
  }
  return nullptr;
}

// Takes `(index << scale) + offset` apart, as far as an address can hold it.
Place raw_place(Node* base, Node* offset, BasicType type) {
  Place place{{0, type, 0, Access::Kind::kRaw, 0}, base, offset};
  if (offset->is(kAdd) && offset->input(1)->is(kConstant) &&
      offset->input(1)->bits == static_cast<int16_t>(offset->input(1)->bits)) {
    place.access.offset = static_cast<int32_t>(offset->input(1)->bits);
    place.index = offset->input(0);
  }
  if (base->is_null()) return {place.access, place.index};
  if (place.index->is(kShl) && place.index->input(1)->is_number(size_shift(type))) {
    place.access.scale = size_shift(type);
    place.index = place.index->input(0);
  }
  return place;
}

Place find_place(IntrinsicCall& call, BasicType type) {
  Node* base = call.argument(1);
  Node* offset = call.argument(2);
  ReferenceInfo info = call.emit.info_of(base);
  if (offset->is(kConstant) && info.is_non_null) {
    if (Field* field = field_at(info.cls, offset->bits, type)) return Place::of_field(base, *field);
  }
  Place place = raw_place(base, offset, type);
  // The object may be a Reference, and the field its referent.
  bool may_be_reference = info.cls == nullptr || !info.cls->is_array();
  if (type == BasicType::kReference && may_be_reference) place.access.flags |= Access::kReferent;
  return place;
}

bool access(IntrinsicCall& call) {
  constexpr size_t kFirstOperand = 3;
  std::optional<Operation> operation = parse_name(call.method.name());
  if (!operation) return false;
  auto [opcode, type, ordering] = *operation;
  size_t operand_count = operand_count_of(opcode);
  // The overloads with a byte order are written in Java, in terms of these.
  if (call.arguments.size() != kFirstOperand + operand_count) return false;

  Emitter& emit = call.emit;
  Place place = find_place(call, type);
  place.access.flags &= opcode == kLoad ? Access::kReferent : 0;
  if (!ordering.empty() && ordering != "Unaligned") place.access.flags |= Access::kOrdered;
  if (opcode == kLoad) {
    Node* value = load(emit, place);
    if (type != BasicType::kBoolean) return call.give(value);
    return call.give(emit.test({Condition::kNotEqual, value, call.zero()}));
  }
  Node* first = call.argument(kFirstOperand);
  if (opcode == kStore) {
    store(emit, place, first);
    if (ordering == "Volatile") fence(emit, kFence);
    return true;
  }
  Type result_type = type_of(call.method.return_type);
  Node* node = operand_count == 1 ? new_access(call.graph(), opcode, result_type, place, {first})
                                  : new_access(call.graph(), opcode, result_type, place,
                                               {first, call.arguments.back()});
  if (opcode == kCompareAndSet) node->range = kZeroOrOne;
  return call.give(emit.add(node));
}

// These two return 0 after a fault, which the method itself then meets and reports.
int32_t copy_memory(Thread* thread, Object* from, int64_t from_offset, Object* to,
                    int64_t to_offset, size_t size) {
  return try_access(*thread, [=] {
    move_bytes(pointer_at<uint8_t>(address_of(from) + from_offset),
               pointer_at<uint8_t>(address_of(to) + to_offset), size);
  });
}

int32_t set_memory(Thread* thread, Object* base, int64_t offset, size_t size, int32_t value) {
  return try_access(*thread,
                    [=] { std::memset(pointer_at<void>(address_of(base) + offset), value, size); });
}

// The helper takes the thread in place of the receiver.
bool call_bulk_helper(IntrinsicCall& call, Helper helper) {
  Node* leaf = call.graph().new_node(kCallLeaf, Type::kInt, call.arguments);
  leaf->inputs[0] = call.thread();
  leaf->helper = helper;
  call.require_done({Condition::kNotEqual, call.emit.add(leaf), call.zero()});
  return true;
}

// From one to four words, as four that may overlap. All are read first.
void copy_few_words(IntrinsicCall& call, Node* last) {
  Emitter& emit = call.emit;
  std::array offsets{call.graph().long_constant(0), emit.binary(kMin, last, kWordSize),
                     emit.binary(kMax, emit.binary(kSub, last, kWordSize), int64_t{0}), last};
  auto word = [&](size_t base_argument, Node* offset) {
    return raw_place(call.argument(base_argument),
                     emit.binary(kAdd, call.argument(base_argument + 1), offset), BasicType::kLong);
  };
  std::array<Node*, offsets.size()> values{};
  for (size_t i = 0; i < offsets.size(); i++) values[i] = load(emit, word(1, offsets[i]));
  for (size_t i = 0; i < offsets.size(); i++) store(emit, word(3, offsets[i]), values[i]);
}

// Preparing for a fault would take longer than a short copy does.
bool copy_in_bulk(IntrinsicCall& call) {
  Emitter& emit = call.emit;
  Node* last = emit.binary(kSub, call.arguments.back(), kWordSize);
  Fork fork = emit.branch(
      {Condition::kBelowOrEqual, last, call.graph().long_constant(3 * kWordSize)}, 0.5F);
  Join done;
  emit.resume(fork.if_true);
  copy_few_words(call, last);
  emit.arrive(done);
  emit.resume(fork.if_false);
  call_bulk_helper(call, BROMO_HELPER(copy_memory));
  emit.arrive(done);
  return call.give(done);
}

bool set_in_bulk(IntrinsicCall& call) { return call_bulk_helper(call, BROMO_HELPER(set_memory)); }

template <Opcode kOpcode>
bool add_fence(IntrinsicCall& call) {
  fence(call.emit, kOpcode);
  return true;
}

constexpr IntrinsicMethod kUnsafe[] = {
    {"loadFence", "", add_fence<kOrder>}, {"storeFence", "", add_fence<kOrder>},
    {"fullFence", "", add_fence<kFence>}, {"copyMemory0", "", copy_in_bulk},
    {"setMemory0", "", set_in_bulk},      {"", "(Ljava/lang/Object;J", access},
};
constexpr IntrinsicClass kClasses[] = {{"jdk/internal/misc/Unsafe", kUnsafe}};

}  // namespace

std::span<const IntrinsicClass> unsafe_intrinsics() { return kClasses; }

}  // namespace bromo::ir
