#include "classfile/verification/static_constraints.h"

#include <algorithm>
#include <initializer_list>

#include "classfile/attributes.h"
#include "classfile/instruction.h"
#include "classfile/limits.h"
#include "classfile/parsing/subroutines.h"
#include "classfile/versions.h"

namespace bromo::verification {
namespace {

class StaticChecker {
 public:
  explicit StaticChecker(MethodContext& context)
      : context_(context), shape_(context.shape), code_(context.method.code.span()) {}

  bool check() {
    context_.instruction_starts = context_.arena.array<bool>(code_.size());
    for (uint32_t position = 0, length = 0; position < code_.size(); position += length) {
      context_.bci = Bci{position};
      context_.instruction_starts[position] = true;
      length = checked_length(code_, context_.bci);
      if (length == 0) return context_.reject("Bad instruction");
      if (!check_operands(Instruction(code_, context_.bci))) return false;
    }
    return std::ranges::all_of(context_.method.handlers,
                               [&](const ExceptionHandler& each) { return check_handler(each); });
  }

 private:
  bool is_at_least(uint16_t version) const { return shape_.major_version >= version; }

  bool check_handler(const ExceptionHandler& handler) {
    auto require_start = [&](Bci bci, std::string_view item) {
      return context_.starts_instruction(bci) || to_number(bci) == code_.size() ||
             context_.reject_format(
                 fmt::format("Illegal exception table {} {}", item, to_number(bci)));
    };
    return require_start(handler.start, "start_pc") && require_start(handler.end, "end_pc") &&
           require_start(handler.handler, "handler_pc");
  }

  bool check_operands(Instruction instruction) {
    if (instruction.is_load() || instruction.is_store()) return check_local(instruction);
    if (instruction.info().operands == Operands::kNone) return true;
    if (instruction.is_field_access()) return check_tag(instruction.cp_index(), {CpTag::kFieldref});
    switch (instruction.op()) {
      case Op::kIinc:
        return check_local(instruction);
      case Op::kLdc:
      case Op::kLdc2W:
        return check_constant(instruction);
      case Op::kInvokevirtual:
      case Op::kInvokespecial:
      case Op::kInvokestatic:
      case Op::kInvokeinterface:
        return check_invocation(instruction);
      case Op::kInvokedynamic:
        return check_call_site(instruction);
      case Op::kNew:
      case Op::kAnewarray:
      case Op::kMultianewarray:
        return check_tag(instruction.cp_index(), {CpTag::kClass}) && check_allocation(instruction);
      case Op::kCheckcast:
      case Op::kInstanceof:
        return check_tag(instruction.cp_index(), {CpTag::kClass});
      case Op::kNewarray:
        return (instruction.element_type() >= BasicType::kBoolean &&
                instruction.element_type() <= BasicType::kLong) ||
               context_.reject("Illegal newarray instruction");
      case Op::kTableswitch:
      case Op::kLookupswitch:
        return check_switch(instruction);
      case Op::kJsr:
      case Op::kRet:
        return reject_subroutine(instruction);
      default:
        return true;
    }
  }

  bool check_local(Instruction instruction) {
    const Stack& stack = instruction.info().stack;
    int slots = std::max({1, stack.input_slots(), stack.output_slots()});
    if (instruction.local() + slots <= context_.method.max_locals) return true;
    return context_.reject(Problem{
        instruction.is_store() ? "Local variable table overflow" : "Illegal local variable number",
        fmt::format("Local index {} is invalid", instruction.local())});
  }

  bool check_tag(CpIndex index, std::initializer_list<CpTag> allowed) {
    CpTag tag = shape_.tag_at(index);
    return std::ranges::find(allowed, tag) != allowed.end() || reject_entry(index);
  }

  [[gnu::cold]] bool reject_entry(CpIndex index) {
    uint16_t number = to_number(index);
    bool exists = number != 0 && number < shape_.constant_count();
    return context_.reject(
        Problem{fmt::format("Illegal {} {} in class {}",
                            exists ? "type at constant pool entry" : "constant pool index", number,
                            shape_.name()),
                fmt::format("Constant pool index {} is invalid", number)});
  }

  bool check_constant(Instruction instruction) {
    using enum CpTag;
    CpIndex index = instruction.cp_index();
    if (!check_tag(index, {kString, kInteger, kLong, kClass, kFloat, kDouble, kMethodHandle,
                           kMethodType, kDynamic})) {
      return false;
    }
    if (shape_.tag_at(index) == kClass && !is_at_least(kVersionJava5)) return reject_entry(index);
    int slots = instruction.op() == Op::kLdc2W ? 2 : 1;
    return slot_count(instruction.result_type(shape_)) == slots || reject_entry(index);
  }

  bool check_invocation(Instruction instruction) {
    Op op = instruction.op();
    CpIndex index = instruction.cp_index();
    CpTag usual = op == Op::kInvokeinterface ? CpTag::kInterfaceMethodref : CpTag::kMethodref;
    bool takes_either = op != Op::kInvokevirtual && is_at_least(kVersionJava8);
    if (!check_tag(index, {usual, takes_either ? CpTag::kInterfaceMethodref : usual})) return false;
    const Member& method = context_.types.member(index);
    if (method.name[0] == '<' && (op != Op::kInvokespecial || method.name != "<init>")) {
      return context_.reject("Illegal call to internal method");
    }
    if (op != Op::kInvokeinterface) return true;
    if (instruction.bytes()[3] != method.parameter_slots + 1) {
      return context_.reject("Inconsistent args count operand in invokeinterface");
    }
    return instruction.bytes()[4] == 0 ||
           context_.reject("Fourth operand byte of invokeinterface must be zero");
  }

  // The execution form has replaced the operands, so they are read from the class file.
  bool check_call_site(Instruction instruction) {
    if (!is_at_least(kVersionJava7)) {
      return context_.reject("invokedynamic instructions not supported by this class file version");
    }
    Instruction original(original_code(shape_, context_.method), instruction.bci());
    if (!check_tag(original.cp_index(), {CpTag::kInvokeDynamic})) return false;
    if (read_u2(original.bytes() + 3) != 0) {
      return context_.reject("Third and fourth operand bytes of invokedynamic must be zero");
    }
    return context_.types.member(original.cp_index()).name[0] != '<' ||
           context_.reject("Illegal call to internal method");
  }

  bool check_allocation(Instruction instruction) {
    size_t dimensions = shape_.class_name_at(instruction.cp_index()).find_first_not_of('[');
    if (instruction.op() == Op::kNew) {
      return dimensions == 0 || context_.reject("Illegal new instruction");
    }
    if (instruction.op() == Op::kAnewarray) {
      return dimensions < kMaxArrayDimensions ||
             context_.reject(
                 is_at_least(kVersionJava7)
                     ? "Illegal anewarray instruction, array has more than 255 dimensions"
                     : "Array with too many dimensions");
    }
    if (dimensions == 0) {
      return context_.reject("Illegal constant pool index in multianewarray instruction");
    }
    size_t wanted = instruction.dimensions();
    return (wanted != 0 && wanted <= dimensions) ||
           context_.reject(
               fmt::format("Illegal dimension in multianewarray instruction: {}", wanted));
  }

  bool check_switch(Instruction instruction) {
    for (uint32_t at = to_number(instruction.bci()) + 1; at % 4 != 0; at++) {
      if (code_[at] == 0 || is_at_least(kVersionJava7)) continue;
      return context_.reject("Nonzero padding byte in lookupswitch or tableswitch");
    }
    for (uint32_t i = 1, count = instruction.case_count(); i < count; i++) {
      if (instruction.case_at(i - 1).key < instruction.case_at(i).key) continue;
      return context_.reject("Bad lookupswitch instruction");
    }
    return true;
  }

  // The parser has inlined every subroutine that is legal.
  bool reject_subroutine(Instruction instruction) {
    if (is_at_least(kVersionJava7)) {
      return context_.reject(
          fmt::format("Bad instruction: {:x}", to_number(instruction.encoded_op())));
    }
    OutlineReader reader(shape_, *shape_.find_attribute(context_.method.attributes, "Code"));
    InliningBudget budget;
    std::string_view problem = inline_subroutines(reader.code(), budget).problem;
    return context_.reject(problem.empty() ? "Illegal use of a subroutine" : problem);
  }

  MethodContext& context_;
  const ClassShape& shape_;
  std::span<const uint8_t> code_;
};

}  // namespace

bool check_static_constraints(MethodContext& context) { return StaticChecker(context).check(); }

}  // namespace bromo::verification
