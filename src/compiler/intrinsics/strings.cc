// The parts of String that are quicker in line than any call of a library routine.
#include "compiler/intrinsics/intrinsics.h"

namespace bromo::ir {
namespace {

using enum Condition;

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

// The method compares the index twice, where once is enough.
bool latin1_char_at(IntrinsicCall& call) {
  Emitter& emit = call.emit;
  call.require_non_null(call.argument(0));
  call.require({kBelow, call.argument(1), array_length(emit, call.argument(0))});
  Node* element =
      load(emit, Place::of_element(call.argument(0), BasicType::kByte, call.argument(1)));
  return call.give(emit.binary(Opcode::kAnd, element, UINT8_MAX));
}

constexpr int32_t kWordSize = sizeof(uint64_t);
constexpr float kShortText = 0.85F;

// Neither argument is null, so the routine does not decline.
Node* compare_by_routine(IntrinsicCall& call) {
  return call_leaf(call.emit, routine_of(call.method), Type::kInt,
                   {call.argument(0), call.argument(1)});
}

// The eight bytes of a byte array that end before `end`, which is within it or its padding.
// Where that is less than eight, the word starts with some of the length, or the zeros after that.
Node* word_before(Emitter& emit, Node* bytes, Node* end) {
  int32_t offset = Array::data_offset(BasicType::kByte) - kWordSize;
  return load(emit, {{offset, BasicType::kLong, 0, Access::Kind::kRaw, 0}, bytes, end});
}

// Eight if there is none.
Node* first_byte_set(Emitter& emit, Node* word) {
  return emit.binary(Opcode::kUshr, emit.unary(Opcode::kTrailingZeros, Type::kInt, word), 3);
}

Node* difference_before(IntrinsicCall& call, Node* end) {
  Emitter& emit = call.emit;
  return emit.binary(Opcode::kXor, word_before(emit, call.argument(0), end),
                     word_before(emit, call.argument(1), end));
}

// Of one length, which is up to two words. The first word and the last may overlap, or be the same.
Node* are_short_texts_equal(IntrinsicCall& call, Node* length) {
  Emitter& emit = call.emit;
  Node* head = emit.binary(Opcode::kMin, length, kWordSize);
  Node* difference =
      emit.binary(Opcode::kOr, difference_before(call, head), difference_before(call, length));
  return emit.test({kEqual, difference, call.graph().long_constant(0)});
}

// Reading the length at once makes the test for null free.
Node* length_of_argument(IntrinsicCall& call, size_t index) {
  call.require_non_null(call.argument(index));
  return array_length(call.emit, call.argument(index));
}

// Most unequal strings differ in length, and most strings are short.
bool equal_texts(IntrinsicCall& call) {
  constexpr float kSameLength = 0.6F;
  Emitter& emit = call.emit;
  Node* length = length_of_argument(call, 0);
  Node* other_length = length_of_argument(call, 1);
  if (other_length->is_constant()) std::swap(length, other_length);
  Fork fork = emit.branch({kEqual, length, other_length}, kSameLength);
  Join result;
  emit.resume(fork.if_false);
  emit.arrive(result, call.zero());
  emit.resume(fork.if_true);
  fork = emit.branch({kLessOrEqual, length, call.graph().int_constant(2 * kWordSize)}, kShortText);
  emit.resume(fork.if_true);
  emit.arrive(result, are_short_texts_equal(call, length));
  emit.resume(fork.if_false);
  emit.arrive(result, compare_by_routine(call));
  return call.give(result);
}

// Arrives at `result` if the texts, neither of which is empty, differ within their first word.
void compare_first_words(IntrinsicCall& call, Node* common_length, Join& result) {
  Emitter& emit = call.emit;
  Node* index = first_byte_set(emit, difference_before(call, call.graph().int_constant(kWordSize)));
  Fork fork =
      emit.branch({kLess, index, emit.binary(Opcode::kMin, common_length, kWordSize)}, kShortText);
  emit.resume(fork.if_true);
  auto character = [&](Node* text) {
    return emit.binary(Opcode::kAnd, load(emit, Place::of_element(text, BasicType::kByte, index)),
                       0xff);
  };
  Node* left = character(call.argument(0));
  emit.arrive(result, emit.binary(Opcode::kSub, left, character(call.argument(1))));
  emit.resume(fork.if_false);
}

// Latin-1 strings mostly differ within their first word.
bool compare_texts(IntrinsicCall& call) {
  constexpr float kNotEmpty = 0.99F;
  Emitter& emit = call.emit;
  Node* length = length_of_argument(call, 0);
  Node* common = emit.binary(Opcode::kMin, length, length_of_argument(call, 1));
  Join result;
  Join undecided;
  Fork fork = emit.branch({kNotEqual, common, call.zero()}, kNotEmpty);
  emit.resume(fork.if_true);
  compare_first_words(call, common, result);
  emit.arrive(undecided);
  emit.resume(fork.if_false);
  emit.arrive(undecided);
  emit.bind(undecided);
  emit.arrive(result, compare_by_routine(call));
  return call.give(result);
}

// A text that is known to fit in a word, as in `"+-*/".indexOf(c)`, is searched without a branch.
bool index_of_char(IntrinsicCall& call) {
  constexpr int64_t kEachByte = 0x0101010101010101;
  Emitter& emit = call.emit;
  Graph& graph = call.graph();
  Node* text = call.argument(0);
  Node* end = call.argument(3);
  bool is_short = call.argument(2)->is_number(0) && emit.range_of(end).is_within({1, kWordSize}) &&
                  emit.info_of(text).is_non_null &&
                  emit.is_known({kLessOrEqual, end, array_length(emit, text)});
  if (!is_short) return call_routine(call);
  Node* wanted = emit.unary(Opcode::kZeroExtend, Type::kLong,
                            emit.binary(Opcode::kAnd, call.argument(1), 0xff));
  Node* word = emit.binary(Opcode::kXor, word_before(emit, text, graph.int_constant(kWordSize)),
                           emit.binary(Opcode::kMul, wanted, kEachByte));
  // The lowest byte that is zero is the lowest whose sign a borrow sets.
  Node* borrows = emit.binary(Opcode::kAnd, emit.binary(Opcode::kSub, word, kEachByte),
                              emit.binary(Opcode::kXor, word, -1));
  Node* index = first_byte_set(emit, emit.binary(Opcode::kAnd, borrows, kEachByte << 7));
  return call.give(emit.select({kLess, index, end}, index, graph.int_constant(-1)));
}

constexpr IntrinsicMethod kLatin1[] = {
    {"equals", "", equal_texts},
    {"charAt", "([BI)", latin1_char_at},
    {"compareTo", "([B[B)", compare_texts},
    {"indexOfChar", "([BIII)", index_of_char},
};
constexpr IntrinsicMethod kUtf16[] = {
    {"equals", "", equal_texts},
    {"getChar", "([BI)", get_char},
    {"putChar", "([BII)", put_char},
};
constexpr IntrinsicClass kClasses[] = {{"java/lang/StringLatin1", kLatin1},
                                       {"java/lang/StringUTF16", kUtf16}};

}  // namespace

std::span<const IntrinsicClass> string_intrinsics() { return kClasses; }

}  // namespace bromo::ir
