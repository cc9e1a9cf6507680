#include "classfile/verification/instruction_rules.h"

#include <algorithm>
#include <utility>

#include "classfile/descriptor.h"

namespace bromo::verification {
namespace {

// For a letter of the opcode table other than 'A'.
Type primitive_type(char letter) {
  if (letter == 'I') return Type::kInt;
  if (letter == 'J') return Type::kLong;
  return letter == 'F' ? Type::kFloat : Type::kDouble;
}

// The first letters of the component descriptors that each array instruction accepts, in the order
// of `iaload` to `saload`.
constexpr char kElementLetters[][3] = {"I", "J", "F", "D", "L[", "BZ", "C", "S"};

// By BasicType, from kBoolean on.
constexpr char kPrimitiveArrayNames[][3] = {"[Z", "[C", "[F", "[D", "[B", "[S", "[I", "[J"};

}  // namespace

InstructionRules::InstructionRules(MethodContext& context)
    : context(context),
      types(context.types),
      frame(context),
      handlers_(context.arena.array<Handler>(context.method.handlers.size())),
      return_type_(types.of_descriptor(return_descriptor(context.method.descriptor.view()))) {
  for (size_t i = 0; i < handlers_.size() && !context.has_failed(); i++) {
    const ExceptionHandler& entry = context.method.handlers[i];
    Type throwable = types.named("java/lang/Throwable");
    Type caught = entry.catch_type == CpIndex{0} ? throwable : types.of_class(entry.catch_type);
    handlers_[i].caught = caught;
    if (types.is_assignable(caught, throwable)) continue;
    context.bci = entry.handler;
    context.reject(Problem{
        fmt::format("Catch type is not a subclass of Throwable in exception handler {}",
                    to_number(entry.handler)),
        fmt::format("Type {} (constant pool {}) is not assignable to {}", types.describe(caught),
                    to_number(entry.catch_type), types.describe(throwable))});
  }
}

void InstructionRules::step(Instruction instruction) {
  context.bci = instruction.bci();
  frame.begin_instruction();
  bool is_this_uninitialized = frame.view().is_this_uninitialized;
  flow_to_handlers(is_this_uninitialized);
  execute(instruction);
  // A constructor that throws may have done its work, so a handler cannot run it again.
  if (instruction.op() == Op::kInvokespecial) flow_to_handlers(is_this_uninitialized);
  instruction.for_each_target([&](Bci target) {
    if (!context.has_failed()) flow(Edge::kJump, target, frame.view());
  });
}

// The indices of those that cover some code near the current instruction. A generated method may
// have thousands of handlers, too many to look through at every instruction.
std::span<const uint32_t> InstructionRules::nearby_handlers() {
  constexpr uint32_t kWindowSize = 256;
  uint32_t window = to_number(context.bci) / kWindowSize;
  if (std::exchange(window_, window) == window) return nearby_.span();
  nearby_.clear();
  for (uint32_t i = 0; i < handlers_.size(); i++) {
    const ExceptionHandler& entry = context.method.handlers[i];
    if (to_number(entry.start) / kWindowSize <= window &&
        window <= to_number(entry.end) / kWindowSize) {
      nearby_.push_back(context.arena, i);
    }
  }
  return nearby_.span();
}

void InstructionRules::flow_to_handlers(bool is_this_uninitialized) {
  if (handlers_.empty()) return;
  for (uint32_t i : nearby_handlers()) {
    const ExceptionHandler& entry = context.method.handlers[i];
    Handler& handler = handlers_[i];
    if (context.bci < entry.start || context.bci >= entry.end) continue;
    if (handler.locals_version == frame.locals_version() || context.has_failed()) continue;
    handler.locals_version = frame.locals_version();
    flow(Edge::kException, entry.handler,
         {frame.view().locals, {&handler.caught, 1}, is_this_uninitialized});
  }
}

void InstructionRules::execute(Instruction instruction) {
  Op op = instruction.op();
  if (instruction.is_load()) return load(instruction);
  if (instruction.is_invoke()) return invoke(instruction);
  if (instruction.is_field_access()) return access_field(instruction);
  if (instruction.is_store()) return store(instruction);
  if (is_between(op, Op::kIreturn, Op::kReturn)) return return_from_method(instruction);
  if (is_between(op, Op::kPop, Op::kSwap)) return frame.shuffle(instruction.info().stack);
  if (is_between(op, Op::kIaload, Op::kSaload) || is_between(op, Op::kIastore, Op::kSastore)) {
    return access_element(instruction);
  }
  switch (op) {
    case Op::kAconstNull:
      return frame.push(Type::kNull);
    case Op::kLdc:
    case Op::kLdc2W:
      return frame.push(constant_type(instruction.cp_index()));
    case Op::kIinc:
      frame.checked_local(instruction.local(), Type::kInt);
      return;
    case Op::kNew:
    case Op::kNewarray:
    case Op::kAnewarray:
    case Op::kMultianewarray:
      return allocate(instruction);
    case Op::kArraylength:
      pop_array(instruction, "ZCFDBSIJL[");
      return frame.push(Type::kInt);
    case Op::kAthrow:
      frame.pop(types.named("java/lang/Throwable"));
      return;
    case Op::kCheckcast:
      frame.pop(types.object());
      return frame.push(types.of_class(instruction.cp_index()));
    case Op::kInstanceof:
      frame.pop(types.object());
      return frame.push(Type::kInt);
    default:
      return apply_fixed_effect(instruction.info().stack);
  }
}

// Arithmetic, constants, comparisons, jumps and monitors. None of them pushes a reference.
void InstructionRules::apply_fixed_effect(const Stack& effect) {
  std::string_view inputs = effect.inputs();
  for (size_t i = inputs.size(); i-- > 0;) {
    inputs[i] == 'A' ? frame.pop_reference() : frame.pop(primitive_type(inputs[i]));
  }
  for (char output : effect.outputs()) frame.push(primitive_type(output));
}

void InstructionRules::load(Instruction instruction) {
  if (instruction.op() == Op::kAload) return frame.push(frame.reference_local(instruction.local()));
  Type type = primitive_type(instruction.info().stack.outputs()[0]);
  frame.push(frame.checked_local(instruction.local(), type));
}

void InstructionRules::store(Instruction instruction) {
  Type type;
  if (instruction.op() != Op::kAstore) {
    type = frame.pop(primitive_type(instruction.info().stack.inputs()[0]));
  } else if (frame.top().kind() == Type::kReturnAddress) {
    type = frame.pop(frame.top());
  } else {
    type = frame.pop_reference();
  }
  frame.set_local(instruction.local(), type);
}

Type InstructionRules::constant_type(CpIndex index) {
  switch (context.shape.tag_at(index)) {
    case CpTag::kInteger:
      return Type::kInt;
    case CpTag::kFloat:
      return Type::kFloat;
    case CpTag::kLong:
      return Type::kLong;
    case CpTag::kDouble:
      return Type::kDouble;
    case CpTag::kString:
      return types.named("java/lang/String");
    case CpTag::kClass:
      return types.named("java/lang/Class");
    case CpTag::kMethodHandle:
      return types.named("java/lang/invoke/MethodHandle");
    case CpTag::kMethodType:
      return types.named("java/lang/invoke/MethodType");
    default:
      return types.of_descriptor(context.shape.dynamic_at(index).descriptor);
  }
}

// Pops null, or an array whose component's descriptor starts with one of `elements`.
Type InstructionRules::pop_array(Instruction instruction, std::string_view elements) {
  Type array = frame.pop_reference();
  auto is_accepted = [&](Type each) {
    return each.kind() == Type::kArray && std::ranges::count(elements, types.name_of(each)[1]) != 0;
  };
  if (array == Type::kNull || std::ranges::all_of(types.alternatives(array), is_accepted)) {
    return array;
  }
  frame.reject_operand(fmt::format("Bad type on operand stack in {}", instruction.info().name), "");
  return Type::kNull;
}

void InstructionRules::access_element(Instruction instruction) {
  const Stack& effect = instruction.info().stack;
  bool is_store = effect.outputs().empty();
  char value = is_store ? effect.inputs().back() : effect.outputs()[0];
  if (is_store) frame.pop(value == 'A' ? types.object() : primitive_type(value));
  frame.pop(Type::kInt);
  Op first = is_store ? Op::kIastore : Op::kIaload;
  Type array = pop_array(instruction, kElementLetters[instruction.op() - first]);
  if (!is_store) frame.push(value == 'A' ? types.component_of(array) : primitive_type(value));
}

void InstructionRules::allocate(Instruction instruction) {
  Op op = instruction.op();
  if (op == Op::kNew) {
    // An object from an earlier run of this instruction must not pass for the new one.
    Type fresh(Type::kUninitialized, to_number(instruction.bci()));
    frame.replace(fresh, Type::kTop);
    return frame.push(fresh);
  }
  int lengths = op == Op::kMultianewarray ? instruction.dimensions() : 1;
  for (int i = 0; i < lengths; i++) frame.pop(Type::kInt);
  if (op == Op::kNewarray) {
    int index = to_number(instruction.element_type()) - to_number(BasicType::kBoolean);
    return frame.push(types.named(kPrimitiveArrayNames[index]));
  }
  Type named = types.of_class(instruction.cp_index());
  frame.push(op == Op::kAnewarray ? types.array_of(named) : named);
}

void InstructionRules::return_from_method(Instruction instruction) {
  if (instruction.op() == Op::kReturn) {
    if (return_type_ != Type::kVoid) return frame.reject("Method expects a return value");
    if (frame.view().is_this_uninitialized) {
      frame.reject("Constructor must call super() or this() before return");
    }
    return;
  }
  char letter = instruction.info().stack.inputs()[0];
  Type value = letter == 'A' ? frame.pop_reference() : frame.pop(primitive_type(letter));
  if (context.has_failed() || types.is_assignable(value, return_type_)) return;
  if (return_type_ == Type::kVoid) {
    return frame.reject_operand("Method does not expect a return value", "");
  }
  frame.reject_operand("Bad return type",
                       types.describe(return_type_) + " (from method signature)");
}

void InstructionRules::access_field(Instruction instruction) {
  Op op = instruction.op();
  const Member& field = types.member(instruction.cp_index());
  bool is_store = op == Op::kPutfield || op == Op::kPutstatic;
  if (field.owner.kind() != Type::kClass) return frame.reject("Expecting reference to class");
  if (is_store) frame.pop(field.result);
  if (op == Op::kPutfield && frame.top() == Type::kUninitializedThis && declares_field(field)) {
    frame.pop_reference();
  } else if (op == Op::kPutfield || op == Op::kGetfield) {
    check_protected(instruction, field, frame.pop(field.owner));
  }
  if (!is_store) frame.push(field.result);
}

bool InstructionRules::declares_field(const Member& field) const {
  return field.owner == types.current_class() &&
         std::ranges::any_of(context.shape.fields, [&](const FieldShape& each) {
           return each.name.view() == field.name && each.descriptor.view() == field.descriptor;
         });
}

void InstructionRules::invoke(Instruction instruction) {
  Op op = instruction.op();
  CpIndex index = op == Op::kInvokedynamic ? context.shape.call_sites[instruction.call_site()]
                                           : instruction.cp_index();
  const Member& method = types.member(index);
  for (size_t i = method.parameters.size(); i-- > 0;) frame.pop(method.parameters[i]);
  if (op == Op::kInvokevirtual) {
    check_protected(instruction, method, frame.pop(method.owner));
  } else if (op == Op::kInvokeinterface) {
    frame.pop(method.owner);
  } else if (op == Op::kInvokespecial) {
    method.name[0] == '<' ? invoke_constructor(method) : invoke_special(index, method);
  }
  frame.push(method.result);
}

// JVMS 4.9.2: the method is in this class, a superclass or a direct superinterface.
void InstructionRules::invoke_special(CpIndex index, const Member& method) {
  const ClassShape& shape = context.shape;
  frame.pop(types.current_class());
  auto names_owner = [&](CpIndex each) {
    return each != CpIndex{0} && types.of_class(each) == method.owner;
  };
  if (context.has_failed() || names_owner(shape.this_class) || names_owner(shape.super_class) ||
      std::ranges::any_of(shape.interfaces, names_owner)) {
    return;
  }
  if (!types.is_assignable(types.current_class(), method.owner)) {
    frame.reject(
        "Bad invokespecial instruction: current class isn't assignable to reference class.");
  } else if (shape.tag_at(index) == CpTag::kInterfaceMethodref) {
    frame.reject(
        "Bad invokespecial instruction: interface method reference is in an indirect "
        "superinterface.");
  }
}

void InstructionRules::invoke_constructor(const Member& constructor) {
  Type receiver = frame.pop_reference();
  Type created = types.current_class();
  if (context.has_failed()) return;
  if (receiver == Type::kUninitializedThis) {
    CpIndex super_class = context.shape.super_class;
    bool is_super = super_class != CpIndex{0} && constructor.owner == types.of_class(super_class);
    if (constructor.owner != created && !is_super) return frame.reject("Bad <init> method call");
  } else if (receiver.kind() == Type::kUninitialized) {
    created =
        types.of_class(Instruction(context.method.code.span(), Bci{receiver.number()}).cp_index());
    if (constructor.owner != created) return frame.reject("Call to wrong <init> method");
    // The new object is of a superclass, and so never of this class.
    if (types.is_foreign_protected(constructor)) {
      return frame.reject("Bad access to protected <init> method");
    }
  } else {
    return frame.reject_operand("Bad operand type when invoking <init>", "");
  }
  frame.replace(receiver, created);
}

// JVMS 4.10.1.8: another package's protected member may be used only on this class's instances.
void InstructionRules::check_protected(Instruction instruction, const Member& member,
                                       Type receiver) {
  Type current = types.current_class();
  if (receiver == current || context.has_failed() || !types.is_foreign_protected(member)) return;
  auto is_allowed = [&](Type each) {
    // Arrays make `clone` public. A plain Object passes for an interface anywhere but here.
    if (each.kind() == Type::kArray) return member.name == "clone";
    return each != types.object() && types.is_assignable(each, current);
  };
  if (std::ranges::all_of(types.alternatives(receiver), is_allowed)) return;
  frame.reject_operand(fmt::format("Bad access to protected data in {}", instruction.info().name),
                       types.describe(current));
}

}  // namespace bromo::verification
