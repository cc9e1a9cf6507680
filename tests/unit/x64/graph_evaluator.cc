#include "x64/graph_evaluator.h"

#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <vector>

namespace bromo::test {
namespace {

using namespace ir;
using enum Opcode;

template <typename T>
T from_bits(uint64_t bits) {
  T value;
  std::memcpy(&value, &bits, sizeof value);
  return value;
}

template <typename T>
uint64_t to_bits(T value) {
  uint64_t bits = 0;
  std::memcpy(&bits, &value, sizeof value);
  return bits;
}

// Calls `function` with a value of the C++ type that stands for `type`.
template <typename Function>
uint64_t with_type(Type type, Function function) {
  if (type == Type::kInt) return function(int32_t{});
  if (type == Type::kLong) return function(int64_t{});
  return type == Type::kFloat ? function(float{}) : function(double{});
}

template <typename To, typename From>
To java_cast(From value) {
  if constexpr (std::is_floating_point_v<From> && std::is_integral_v<To>) {
    using Limits = std::numeric_limits<To>;
    if (std::isnan(value)) return 0;
    if (value <= static_cast<From>(Limits::min())) return Limits::min();
    if (value >= static_cast<From>(Limits::max())) return Limits::max();
  }
  return static_cast<To>(value);
}

template <typename T>
bool holds(Condition condition, T a, T b) {
  using enum Condition;
  constexpr std::array kSigned{kLess, kGreaterOrEqual, kGreater, kLessOrEqual};
  if (condition <= kLessOrEqual) {
    return std::array{a == b, a != b, (a < b), a >= b, a > b, a <= b}[to_number(condition)];
  }
  if constexpr (std::is_integral_v<T>) {
    if (condition >= kNoCommonBits) return ((a & b) == 0) == (condition == kNoCommonBits);
    return holds(kSigned[to_number(condition) - to_number(kBelow)], to_bits(a), to_bits(b));
  } else {
    return std::isunordered(a, b) || holds(kSigned[to_number(condition) - to_number(kBelow)], a, b);
  }
}

template <std::integral T>
uint64_t compute(const Node& node, T a, T b, T /*c*/) {
  using Unsigned = std::make_unsigned_t<T>;
  auto x = static_cast<Unsigned>(a);
  auto y = static_cast<Unsigned>(b);
  int count = static_cast<int>(y % (8 * sizeof(T)));
  // clang-format off
  switch (node.opcode) {
    case kAdd: return x + y;
    case kSub: return x - y;
    case kMul: return x * y;
    case kDiv: return b == -1 ? -x : a / b;
    case kRem: return b == -1 ? 0 : a % b;
    case kNeg: return -x;
    case kAnd: return x & y;
    case kOr: return x | y;
    case kXor: return x ^ y;
    case kShl: return x << count;
    case kShr: return a >> count;
    case kUshr: return x >> count;
    case kRotateLeft: return std::rotl(x, count);
    case kMulHigh: return static_cast<uint64_t>(static_cast<__int128>(a) * b >> 64);
    case kMin: return std::min(a, b);
    case kMax: return std::max(a, b);
    case kBitCount: return std::popcount(x);
    case kLeadingZeros: return std::countl_zero(x);
    case kTrailingZeros: return std::countr_zero(x);
    case kReverseBytes: return __builtin_bswap64(x) >> (64 - 8 * sizeof(T));
    case kToByte: return static_cast<int8_t>(a);
    case kToShort: return static_cast<int16_t>(a);
    default: return x;
  }
  // clang-format on
}

template <std::floating_point T>
uint64_t compute(const Node& node, T a, T b, T c) {
  // clang-format off
  switch (node.opcode) {
    case kAdd: return to_bits(a + b);
    case kSub: return to_bits(a - b);
    case kMul: return to_bits(a * b);
    case kDiv: return to_bits(a / b);
    case kNeg: return to_bits(-a);
    case kAbs: return to_bits(std::abs(a));
    case kSqrt: return to_bits(std::sqrt(a));
    case kFma: return to_bits(std::fma(a, b, c));
    case kRound: return to_bits(std::array{std::rint(a), std::floor(a), std::ceil(a)}[node.bits]);
    default: return to_bits(a);
  }
  // clang-format on
}

class Evaluator {
 public:
  Evaluator(const Graph& graph, std::span<const uint64_t> slots)
      : slots_(slots), values_(graph.node_count()) {}

  uint64_t run(const Block* block) {
    while (true) {
      for (const Node* node : block->nodes) values_[node->id] = evaluate(*node);
      if (block->last()->is(kReturn)) return input(*block->last(), 0);
      const Block* next = block->successors[values_[block->last()->id]];
      std::vector<uint64_t> incoming;
      for (const Node* phi : next->phis) {
        incoming.push_back(input(*phi, next->predecessors.index_of(const_cast<Block*>(block))));
      }
      for (size_t i = 0; i < incoming.size(); i++) values_[next->phis[i]->id] = incoming[i];
      block = next;
    }
  }

 private:
  uint64_t input(const Node& node, size_t index) const {
    if (index >= node.inputs.size()) return 0;
    const Node& value = *node.input(index);
    uint64_t bits = value.is(kConstant) ? value.bits : values_[value.id];
    return is_wide(value.type) ? bits : static_cast<uint32_t>(bits);
  }

  uint8_t* address(const Node& node) const {
    uint64_t index = input(node, node.base_position() + 1) << node.access.scale;
    return pointer_at<uint8_t>(input(node, node.base_position()) + index + node.access.offset);
  }

  uint64_t load(const Node& node) const {
    uint64_t bits = 0;
    std::memcpy(&bits, address(node), size_in_bytes(node.access.type));
    if (node.access.type == BasicType::kByte) return static_cast<int8_t>(bits);
    return node.access.type == BasicType::kShort ? static_cast<int16_t>(bits) : bits;
  }

  // The value of a node that ends its block is the successor to take.
  uint64_t evaluate(const Node& node) const {
    uint64_t first = input(node, 0);
    switch (node.opcode) {
      case kParameter:
        return slots_[node.bits];
      case kLoad:
        return load(node);
      case kStore:
        std::memcpy(address(node), &first, size_in_bytes(node.access.type));
        return 0;
      case kCall:
        for (size_t i = 1; i < node.inputs.size(); i++) first = first * 3 + input(node, i);
        return first;
      case kSwitch:
        for (auto [key, successor] : node.table->cases) {
          if (key == static_cast<int32_t>(first)) return successor;
        }
        return 0;
      case kJump:
      case kReturn:
        return 0;
      default:
        return with_type(node.input(0)->type, [&](auto type) { return evaluate(node, type); });
    }
  }

  template <typename T>
  uint64_t evaluate(const Node& node, T /*type*/) const {
    T a = from_bits<T>(input(node, 0));
    T b = from_bits<T>(input(node, 1));
    switch (node.opcode) {
      case kBranch:
        return holds(node.condition, a, b) ? 0 : 1;
      case kTest:
        return holds(node.condition, a, b) ? 1 : 0;
      case kSelect:
        return input(node, holds(node.condition, a, b) ? 2 : 3);
      case kCompare:
        if (a == b) return 0;
        return a < b || a > b ? int{a > b} - int{a < b} : node.bits;
      case kConvert:
        return with_type(node.type, [&](auto to) { return to_bits(java_cast<decltype(to)>(a)); });
      default:
        return compute(node, a, b, from_bits<T>(input(node, 2)));
    }
  }

  std::span<const uint64_t> slots_;
  std::vector<uint64_t> values_;
};

}  // namespace

uint64_t evaluate(const Graph& graph, std::span<const uint64_t> slots) {
  return Evaluator(graph, slots).run(graph.entry());
}

}  // namespace bromo::test
