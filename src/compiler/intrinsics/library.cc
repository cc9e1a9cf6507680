// Calls of library routines, and the parts of strings and Math that are quicker than any call.
#include <bit>
#include <map>
#include <mutex>

#include "compiler/intrinsics/intrinsics.h"
#include "runtime/method_entry.h"

namespace bromo::ir {
namespace {

using enum Condition;

Helper helper_for(const LibraryRoutine& routine) {
  static std::mutex lock;
  static std::map<Address, Helper> helpers;
  std::lock_guard guard(lock);
  auto [entry, is_new] = helpers.try_emplace(routine.function);
  if (is_new) entry->second = register_helper(routine.function, routine.name);
  return entry->second;
}

// StringUTF16's callers have checked the index. The place overlaps elements of another type.
Place utf16_place(IntrinsicCall& call) {
  Place place = Place::of_element(call.argument(0), BasicType::kChar, call.argument(1));
  place.access.kind = Access::Kind::kRaw;
  return place;
}

bool get_char(IntrinsicCall& call) {
  call.require_non_null(call.argument(0));
  return call.give(load(call.emit, utf16_place(call)));
}

bool put_char(IntrinsicCall& call) {
  call.require_non_null(call.argument(0));
  store(call.emit, utf16_place(call), call.argument(2));
  return true;
}

// Most unequal strings differ in length.
bool equal_texts(IntrinsicCall& call) {
  constexpr float kSameLength = 0.5F;
  Emitter& emit = call.emit;
  for (Node* text : call.arguments) call.require_non_null(text);
  Fork fork = emit.branch(
      {kEqual, array_length(emit, call.argument(0)), array_length(emit, call.argument(1))},
      kSameLength);
  Join result;
  emit.resume(fork.if_false);
  emit.arrive(result, call.graph().int_constant(0));
  emit.resume(fork.if_true);
  Helper compare = helper_for(entry_services.find_library_routine(call.method));
  emit.arrive(result, call_leaf(emit, compare, Type::kInt, {call.argument(0), call.argument(1)}));
  std::span<Node*> values = emit.bind(result);
  return call.give(values.empty() ? nullptr : values[0]);
}

bool power(IntrinsicCall& call) {
  if (!call.argument(1)->is_number(std::bit_cast<int64_t>(2.0))) return call_routine(call);
  return call.give(call.emit.binary(Opcode::kMul, call.argument(0), call.argument(0)));
}

constexpr IntrinsicMethod kLatin1[] = {{"equals", "", equal_texts}};
constexpr IntrinsicMethod kUtf16[] = {
    {"equals", "", equal_texts},
    {"getChar", "([BI)", get_char},
    {"putChar", "([BII)", put_char},
};
constexpr IntrinsicMethod kMath[] = {{"pow", "", power}};
constexpr IntrinsicClass kClasses[] = {{"java/lang/StringLatin1", kLatin1},
                                       {"java/lang/StringUTF16", kUtf16},
                                       {"java/lang/Math", kMath}};

}  // namespace

bool call_routine(IntrinsicCall& call) {
  Emitter& emit = call.emit;
  LibraryRoutine routine = entry_services.find_library_routine(call.method);
  Type type = type_of(call.method.return_type);
  // The IR has no type for what is either a reference or a refusal.
  if (!routine.is_direct || type == Type::kReference) {
    emit.arrive(call.ordinary_call);
    return true;
  }
  Node* leaf = call.graph().new_node(Opcode::kCallLeaf, routine.may_decline ? Type::kLong : type,
                                     call.arguments);
  leaf->helper = helper_for(routine);
  Node* result = emit.add(leaf);
  if (routine.may_decline) {
    call.require({kNotEqual, result, call.graph().constant(Type::kLong, Outcome::kDeclinedBits)});
  }
  if (type == Type::kVoid) return true;
  return call.give(routine.may_decline ? emit.convert(type, result) : result);
}

std::span<const IntrinsicClass> library_intrinsics() { return kClasses; }

}  // namespace bromo::ir
