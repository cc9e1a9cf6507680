// The Parser's dispatch on opcodes, and the instructions that touch nothing but the frame.
#include <array>
#include <bit>

#include "base/options.h"
#include "classfile/descriptor.h"
#include "compiler/builder/floating_remainder.h"
#include "compiler/builder/parser.h"
#include "runtime/runtime_calls.h"

namespace bromo::ir {
namespace {

// In the order of `iaload` to `saload`.
constexpr BasicType kElementTypes[] = {BasicType::kInt,    BasicType::kLong,      BasicType::kFloat,
                                       BasicType::kDouble, BasicType::kReference, BasicType::kByte,
                                       BasicType::kChar,   BasicType::kShort};

Type result_type_of(Instruction instruction) {
  return type_of(basic_type_of(instruction.info().stack.outputs().front()));
}

}  // namespace

void Parser::parse(Instruction instruction) {
  Op op = instruction.op();
  if (instruction.is_load()) return load_local(instruction.local());
  if (instruction.is_store()) return store_local(instruction.local());
  if (instruction.is_field_access()) return access_field(instruction);
  if (instruction.is_invoke()) return invoke(instruction);
  if (is_between(op, Op::kAconstNull, Op::kLdc2W)) return load_constant(instruction);
  if (is_between(op, Op::kIaload, Op::kSaload))
    return load_element(kElementTypes[op - Op::kIaload]);
  if (is_between(op, Op::kIastore, Op::kSastore)) {
    return store_element(kElementTypes[op - Op::kIastore]);
  }
  if (is_between(op, Op::kPop, Op::kSwap)) return shuffle(instruction.info().stack);
  if (is_between(op, Op::kIadd, Op::kI2s)) return arithmetic(instruction);
  if (is_between(op, Op::kLcmp, Op::kDcmpg)) return compare(op);
  if (instruction.info().flow == Flow::kNextOrBranch) return conditional_branch(instruction);
  if (instruction.info().flow == Flow::kSwitch) return multiway_branch(instruction);
  if (instruction.info().flow == Flow::kReturn) return return_from_method();

  switch (op) {
    case Op::kNop:
      return;
    case Op::kGoto:
      return go_to(instruction.branch_target());
    case Op::kNew:
      return allocate_instance(instruction);
    case Op::kNewarray:
      return allocate_array(facts_.array_of(instruction.element_type()));
    case Op::kAnewarray: {
      Class* component = facts_.class_at(method_, instruction.cp_index());
      return allocate_array(component == nullptr ? nullptr : facts_.array_of(*component));
    }
    case Op::kMultianewarray:
      return allocate_multi_array(instruction);
    case Op::kCheckcast:
    case Op::kInstanceof:
      return test_type(instruction);
    case Op::kMonitorexit:
      return exit_monitor();
    default:
      break;
  }

  Node* object = pop();
  check_not_null(object);
  if (op == Op::kArraylength) return push(array_length(emit_, object));
  if (op == Op::kMonitorenter) return lock(object, state_before());
  BROMO_ASSERT(op == Op::kAthrow);
  if (options().debuggable) return raise(BROMO_HELPER(runtime::throw_object), {object});
  dispatch_exception(object);
}

void Parser::load_constant(Instruction instruction) {
  Op op = instruction.op();
  if (op == Op::kAconstNull) return push(graph_.null());
  if (op == Op::kLdc || op == Op::kLdc2W) {
    std::optional<KnownValue> value = facts_.constant_at(method_, instruction.cp_index());
    return value ? push(emit_.constant(*value)) : leave_to_interpreter(TrapReason::kUnlinked);
  }
  switch (Type type = result_type_of(instruction)) {
    case Type::kLong:
      return push(graph_.long_constant(op - Op::kLconst0));
    case Type::kFloat:
      return push(
          graph_.constant(type, std::bit_cast<int32_t>(static_cast<float>(op - Op::kFconst0))));
    case Type::kDouble:
      return push(
          graph_.constant(type, std::bit_cast<int64_t>(static_cast<double>(op - Op::kDconst0))));
    default:
      return push(graph_.int_constant(instruction.int_constant()));
  }
}

void Parser::load_local(uint16_t local) {
  if (slots_[local] == nullptr) return fail("it reads a local that has no value");
  push(slots_[local]);
}

void Parser::store_local(uint16_t local) {
  slots_[local] = pop();
  if (is_wide(slots_[local]->type)) slots_[local + 1] = nullptr;
}

void Parser::shuffle(const Stack& effect) {
  std::array<Node*, 4> inputs{};
  std::ranges::copy(stack(stack_size_).last(effect.input_slots()), inputs.begin());
  stack_size_ -= effect.input_slots();
  for (char digit : effect.outputs()) {
    slots_[method_.max_locals + stack_size_++] = inputs[digit - '0'];
  }
}

void Parser::arithmetic(Instruction instruction) {
  using enum Opcode;
  // The opcodes come in families: first of four types, then of two.
  constexpr Opcode kOnAllTypes[] = {kAdd, kSub, kMul, kDiv, kRem, kNeg};
  constexpr Opcode kOnIntegers[] = {kShl, kShr, kUshr, kAnd, kOr, kXor};
  constexpr BasicType kNarrowTypes[] = {BasicType::kByte, BasicType::kChar, BasicType::kShort};

  Op op = instruction.op();
  if (op == Op::kIinc) {
    Node*& local = slots_[instruction.local()];
    if (local == nullptr) return fail("it reads a local that has no value");
    local = emit_.binary(kAdd, local, instruction.increment());
    return;
  }
  if (op >= Op::kI2b) return push(emit_.narrow(kNarrowTypes[op - Op::kI2b], pop()));
  if (op >= Op::kI2l) return push(emit_.convert(result_type_of(instruction), pop()));

  Opcode opcode =
      op < Op::kIshl ? kOnAllTypes[(op - Op::kIadd) / 4] : kOnIntegers[(op - Op::kIshl) / 2];
  if (opcode == kDiv || opcode == kRem) return divide(opcode);
  Node* right = pop();
  push(opcode == kNeg ? emit_.unary(kNeg, right->type, right) : emit_.binary(opcode, pop(), right));
}

void Parser::divide(Opcode opcode) {
  Node* divisor = pop();
  Node* dividend = pop();
  Type type = divisor->type;
  if (is_integral(type)) {
    check({Condition::kNotEqual, divisor, graph_.constant(type, 0)}, TrapReason::kDivisionByZero,
          [&] { raise(Throwable::kArithmetic, BROMO_HELPER(runtime::throw_division_by_zero)); });
  } else if (opcode == Opcode::kRem) {
    return push(floating_remainder(emit_, dividend, divisor));
  }
  push(emit_.binary(opcode, dividend, divisor));
}

void Parser::compare(Op op) {
  Node* right = pop();
  Node* node = graph_.new_node(Opcode::kCompare, Type::kInt, {pop(), right});
  node->bits = op == Op::kFcmpl || op == Op::kDcmpl ? -1 : 1;
  push(emit_.add(node));
}

}  // namespace bromo::ir
