#include "compiler/kernels/llvm_operations.h"

#include <array>

#include "base/check.h"

namespace bromo::ir {
namespace {

using enum Opcode;
using Names = std::string_view[];

// By Type.
constexpr Names kTypes = {"i32", "i64", "float", "double", "ptr"};
constexpr Names kTypesInIntrinsics = {"i32", "i64", "f32", "f64"};
// By Condition.
constexpr Names kIntegerTests = {"eq",  "ne",  "slt", "sge", "sgt",
                                 "sle", "ult", "uge", "ugt", "ule"};
constexpr Names kFloatTests = {"oeq", "une", "olt", "oge", "ogt",
                               "ole", "ult", "uge", "ugt", "ule"};
// By the `bits` of kRound.
constexpr Names kRoundings = {"roundeven", "floor", "ceil"};

}  // namespace

std::string_view llvm_name_of(Type type) { return kTypes[to_number(type)]; }

LlvmOperations::Value LlvmOperations::constant(const Node& node) {
  if (node.type == Type::kFloat) {
    return fmt::format("bitcast (i32 {} to float)", static_cast<int32_t>(node.bits));
  }
  if (node.type == Type::kDouble) return fmt::format("bitcast (i64 {} to double)", node.bits);
  return fmt::format("{}", node.bits);
}

LlvmOperations::Value LlvmOperations::call(std::string_view intrinsic, Type type,
                                           std::span<const Value> arguments,
                                           std::string_view flag) {
  std::string callee = fmt::format("{} @llvm.{}.{}", llvm_name_of(type), intrinsic,
                                   kTypesInIntrinsics[to_number(type)]);
  std::string types;
  std::string values;
  for (const Value& argument : arguments) {
    std::string_view separator = types.empty() ? "" : ", ";
    types += fmt::format("{}{}", separator, llvm_name_of(type));
    values += fmt::format("{}{} {}", separator, llvm_name_of(type), argument);
  }
  declarations_.insert(fmt::format("declare {}({}{})", callee, types, flag.empty() ? "" : ", i1"));
  return add("call {}({}{}{})", callee, values, flag.empty() ? "" : ", i1 ", flag);
}

LlvmOperations::Value LlvmOperations::test(Condition condition, Type type, const Value& left,
                                           const Value& right) {
  std::string_view name = llvm_name_of(type);
  if (condition >= Condition::kNoCommonBits) {
    return add("icmp {} {} {}, 0", condition == Condition::kCommonBits ? "ne" : "eq", name,
               add("and {} {}, {}", name, left, right));
  }
  if (is_floating(type)) {
    return add("fcmp {} {} {}, {}", kFloatTests[to_number(condition)], name, left, right);
  }
  return add("icmp {} {} {}, {}", kIntegerTests[to_number(condition)], name, left, right);
}

LlvmOperations::Value LlvmOperations::shift(const Node& node, const Value& value, Value count) {
  count = add("and i32 {}, {}", count, is_wide(node.type) ? 63 : 31);
  if (is_wide(node.type)) count = add("zext i32 {} to i64", count);
  if (node.is(kRotateLeft)) return call("fshl", node.type, std::array{value, value, count});
  std::string_view name = node.is(kShl) ? "shl" : node.is(kShr) ? "ashr" : "lshr";
  return add("{} {} {}, {}", name, llvm_name_of(node.type), value, count);
}

// JVMS 6.5, d2i. LLVM's own saturating conversion would be done one lane at a time.
LlvmOperations::Value LlvmOperations::saturate(Type from, Type to, const Value& value) {
  std::string_view type = llvm_name_of(to);
  int64_t largest = is_wide(to) ? INT64_MAX : INT32_MAX;
  Value result = add("fptosi {} {} to {}", llvm_name_of(from), value, type);
  auto unless = [&](Condition condition, const Value& bound, int64_t answer) {
    result = add("select i1 {0}, {1} {2}, {1} {3}", test(condition, from, value, bound), type,
                 answer, result);
  };
  unless(Condition::kGreaterOrEqual, fmt::format("{}.0", static_cast<uint64_t>(largest) + 1),
         largest);
  unless(Condition::kLess, fmt::format("{}.0", -largest - 1), -largest - 1);
  unless(Condition::kNotEqual, value, 0);
  return result;
}

LlvmOperations::Value LlvmOperations::convert(Type from, Type to, const Value& value) {
  if (from == to) return value;
  if (is_floating(from) && is_integral(to)) return saturate(from, to, value);
  std::string_view name = "sitofp";
  if (is_integral(to)) name = is_wide(to) ? "sext" : "trunc";
  if (is_floating(from)) name = is_wide(to) ? "fpext" : "fptrunc";
  return add("{} {} {} to {}", name, llvm_name_of(from), value, llvm_name_of(to));
}

LlvmOperations::Value LlvmOperations::compare(const Node& node, const Value& left,
                                              const Value& right) {
  Type type = node.input(0)->type;
  Value result = is_floating(type) ? fmt::format("{}", node.bits) : "0";
  for (auto [condition, answer] :
       {std::pair{Condition::kLess, -1}, {Condition::kEqual, 0}, {Condition::kGreater, 1}}) {
    result =
        add("select i1 {}, i32 {}, i32 {}", test(condition, type, left, right), answer, result);
  }
  return result;
}

LlvmOperations::Value LlvmOperations::compute(const Node& node, std::span<const Value> inputs) {
  Type from = node.input(0)->type;
  std::string_view type = llvm_name_of(node.type);
  auto binary = [&](std::string_view on_integers, std::string_view on_floats = "") {
    return add("{} {} {}, {}", is_floating(from) ? on_floats : on_integers, type, inputs[0],
               inputs[1]);
  };
  auto count_bits = [&](std::string_view intrinsic, std::string_view is_zero_undefined) {
    return convert(from, Type::kInt, call(intrinsic, from, inputs, is_zero_undefined));
  };
  auto narrow = [&](std::string_view to) {
    return add("sext {} {} to i32", to, add("trunc i32 {} to {}", inputs[0], to));
  };
  // clang-format off
  switch (node.opcode) {
    case kAdd: return binary("add", "fadd");
    case kSub: return binary("sub", "fsub");
    case kMul: return binary("mul", "fmul");
    case kDiv: return binary("sdiv", "fdiv");
    case kRem: return binary("srem");
    case kAnd: return binary("and");
    case kOr: return binary("or");
    case kXor: return binary("xor");
    case kNeg: return add("{} {} {}{}", is_floating(from) ? "fneg" : "sub", type,
                          is_floating(from) ? "" : "0, ", inputs[0]);
    case kShl: case kShr: case kUshr: case kRotateLeft: return shift(node, inputs[0], inputs[1]);
    case kMin: return call(is_floating(from) ? "minimum" : "smin", from, inputs);
    case kMax: return call(is_floating(from) ? "maximum" : "smax", from, inputs);
    case kAbs: return call("fabs", from, inputs);
    case kSqrt: return call("sqrt", from, inputs);
    case kFma: return call("fma", from, inputs);
    case kRound: return call(kRoundings[node.bits], from, inputs);
    case kReverseBytes: return call("bswap", from, inputs);
    case kBitCount: return count_bits("ctpop", "");
    case kLeadingZeros: return count_bits("ctlz", "false");
    case kTrailingZeros: return count_bits("cttz", "false");
    case kConvert: return convert(from, node.type, inputs[0]);
    case kZeroExtend: return add("zext i32 {} to i64", inputs[0]);
    case kToByte: return narrow("i8");
    case kToShort: return narrow("i16");
    case kBitCast: return add("bitcast {} {} to {}", llvm_name_of(from), inputs[0], type);
    case kCompare: return compare(node, inputs[0], inputs[1]);
    case kTest: return add("zext i1 {} to i32", test(node.condition, from, inputs[0], inputs[1]));
    case kSelect: return add("select i1 {0}, {1} {2}, {1} {3}",
                             test(node.condition, from, inputs[0], inputs[1]), type, inputs[2],
                             inputs[3]);
    default: BROMO_UNREACHABLE();
  }
  // clang-format on
}

}  // namespace bromo::ir
