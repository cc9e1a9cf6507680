// Tests of an object's class, or of a class itself, fused with the branch or guard that uses them.
#include "x64/backend/code_writer.h"
#include "x64/backend/rules/rules.h"

namespace bromo::rules {
namespace {

using ir::Condition;
using ir::Node;
using ir::Opcode;

bool tests_classes(Condition condition) { return condition >= Condition::kSubtype; }

bool is_negated(Condition condition) {
  return condition == Condition::kNotInstanceOf || condition == Condition::kNotCastable ||
         condition == Condition::kNotSubtype;
}

// The class that is tested: the first input, or that object's.
Reg64 subject_class(CodeWriter& out, const Node& test) {
  return tests_classes(test.condition) ? out.full(test.input(0)) : out.temporary(1);
}

// A guard is expected to hold, so all but its first look among the interfaces is out of line.
void guard_interface(CodeWriter& out, const Node& guard) {
  CodeWriter::SlowPath& miss = out.slow_path([](CodeWriter& out, const Node& guard) {
    out.objects.probe_rest(out.temporary(), subject_class(out, guard), *guard.input(1)->cls,
                           out.trap());
  });
  out.objects.probe_first(out.temporary(), subject_class(out, guard), *guard.input(1)->cls);
  out.jne(miss.entry);
  out.L(miss.resume);
}

// Falls through if the test's positive form holds.
void check_type(CodeWriter& out, const Node& test, const Label& fail) {
  Label pass;
  if (!tests_classes(test.condition)) {
    Reg64 object = out.full(test.input(0));
    if (!test.input(0)->info.is_non_null) {
      out.test(object, object);
      test.condition >= Condition::kCastable ? out.jz(pass, CodeWriter::T_SHORT) : out.jz(fail);
    }
    out.objects.load_class(subject_class(out, test), object);
  }
  ClassOperand super = out.class_operand(test.input(1));
  bool is_interface = super.constant() != nullptr && super.constant()->is_interface();
  if (is_interface && test.is(Opcode::kGuard) && !is_negated(test.condition)) {
    guard_interface(out, test);
  } else {
    out.objects.check_subtype(subject_class(out, test), super, out.temporary(), fail);
  }
  if (pass.getId() != 0) out.L(pass);
}

void emit_branch(CodeWriter& out, const Node& node) {
  uint32_t on_pass = is_negated(node.condition) ? 1 : 0;
  check_type(out, node, out.successor(1 - on_pass));
  out.go_to(on_pass);
}

void emit_guard(CodeWriter& out, const Node& node) {
  if (!is_negated(node.condition)) return check_type(out, node, out.trap());
  Label holds;
  check_type(out, node, holds);
  out.jmp(out.trap());
  out.L(holds);
}

void emit_test(CodeWriter& out, const Node& node) {
  Label fail;
  Label done;
  uint32_t on_pass = is_negated(node.condition) ? 0 : 1;
  check_type(out, node, fail);
  out.mov(out.reg(&node), on_pass);
  out.jmp(done, CodeWriter::T_SHORT);
  out.L(fail);
  out.mov(out.reg(&node), 1 - on_pass);
  out.L(done);
}

void add_inputs(Selector& select, const Node& test) {
  select.in_register(test.input(0)).temporary();
  if (!test.input(1)->is(Opcode::kClassConstant)) select.in_register(test.input(1));
  if (!tests_classes(test.condition)) select.temporary();
}

}  // namespace

void select_type_test(Selector& select, const Node& node) {
  switch (node.opcode) {
    case Opcode::kBranch:
      return add_inputs(select.instruction(node, emit_branch), node);
    case Opcode::kGuard:
      add_inputs(select.instruction(node, emit_guard), node);
      select.traps();
      return;
    default:
      add_inputs(select.instruction(node, emit_test).result(), node);
  }
}

}  // namespace bromo::rules
