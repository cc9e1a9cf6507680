// How control and values enter and leave: parameters, calls, returns and throws. The convention is
// in arch/registers.h. Arguments on the stack go in an area at the bottom of the frame, so the
// stack pointer never moves.
#include <array>

#include "code/stubs.h"
#include "compiler/kernels/kernel.h"
#include "runtime/continuations/switching_methods.h"
#include "runtime/runtime_calls.h"
#include "runtime/unsafe_faults.h"
#include "x64/backend/code_writer.h"
#include "x64/backend/rules/rules.h"

namespace bromo::rules {
namespace {

using namespace Xbyak::util;
using ir::Node;
using ir::Opcode;
using lir::Location;

constexpr lir::RegisterSet kEverything = ~lir::RegisterSet{0};
constexpr lir::RegisterSet kKeptByC =
    set_of(Gpr::kRbx) | set_of(Gpr::kR12) | set_of(Gpr::kR13) | set_of(Gpr::kR14);
// Holds the receiver's class, where no argument goes.
constexpr Gpr kClassRegister = Gpr::kR12;

bool is_dispatched(const Node& call) {
  return call.is(Opcode::kCallVirtual) || call.is(Opcode::kCallInterface);
}

bool has_exception_edge(const Node& call) { return call.block->last() == &call; }

uint32_t slots_of(const Node& value) { return ir::is_wide(value.type) ? 2 : 1; }

// Visits each input of a call with the place where it must go.
template <typename Visit>
void for_each_java_argument(const Node& call, Visit visit) {
  std::span<Node*> arguments = call.inputs.span();
  if (is_dispatched(call)) {
    visit(arguments.back(), Location::in_register(register_of(kClassRegister)));
    arguments = arguments.first(arguments.size() - 1);
  }
  uint32_t slot_count = 0;
  for (const Node* argument : arguments) slot_count += slots_of(*argument);
  uint32_t slot = 0;
  for (const Node* argument : arguments) {
    visit(argument, slot < kRegisterSlots
                        ? Location::in_register(register_of(kArgumentRegisters[slot]))
                        : Location{Location::Kind::kArgument, slot_count - 1 - slot});
    slot += slots_of(*argument);
  }
}

template <typename Visit>
void for_each_argument(const Node& call, Visit visit) {
  if (call.is(Opcode::kCall) || is_dispatched(call)) return for_each_java_argument(call, visit);
  size_t next_general = call.is(Opcode::kCallRuntime) ? 1 : 0;  // After the thread.
  int next_xmm = 0;
  for (const Node* argument : call.inputs) {
    visit(argument, Location::in_register(ir::is_floating(argument->type)
                                              ? xmm_register(next_xmm++)
                                              : register_of(kCArgumentRegisters[next_general++])));
  }
}

void pass_arguments(CodeWriter& out, const Node& call) {
  for_each_argument(call, [&](const Node* argument, Location to) { out.add_move(to, argument); });
  out.finish_moves();
}

lir::Register result_register(const Node& node) {
  return ir::is_floating(node.type) ? xmm_register(0) : register_of(kResultRegister);
}

// Takes the node's value from a register whose upper half may hold anything.
void receive(CodeWriter& out, const Node& node, const Reg64& from) {
  if (node.type == ir::Type::kVoid || out.is_unused(node)) return;
  if (ir::is_floating(node.type)) return out.movq(out.xmm(&node), from);
  if (node.type == ir::Type::kInt) out.mov(from.cvt32(), from.cvt32());
}

void emit_call_result(CodeWriter& out, const Node& call) {
  receive(out, call, reg64(kResultRegister));
}

void emit_interface_failure(CodeWriter& out, const Node& call) {
  out.mov(rsi, reg64(kClassRegister));
  out.load_address(edx, Relocation::Kind::kClass, call.method->holder);
  out.call_runtime(runtime::throw_interface_not_implemented);
  out.note_site(SiteKind::kCall);
}

void emit_interface_dispatch(CodeWriter& out, const Node& call) {
  CodeWriter::SlowPath& miss = out.slow_path([](CodeWriter& out, const Node& call) {
    out.objects.probe_rest(reg64(kMethodRegister), reg64(kClassRegister), *call.method->holder,
                           out.slow_path(emit_interface_failure).entry);
  });
  Reg64 method = reg64(kMethodRegister);
  out.objects.probe_first(method, reg64(kClassRegister), *call.method->holder);
  out.jne(miss.entry);
  out.L(miss.resume);
  out.objects.load_probed_methods(method);
  out.mov(method.cvt32(), dword[method + call.method->table_index * sizeof(Low<Method>)]);
}

// Continuation.doYield returns to the caller of enterSpecial. If the processor does not see this
// call, its stack of return addresses predicts that return, and those of the carrier after it.
void call_method_by_jump(CodeWriter& out) {
  Xbyak::Label return_address;
  out.lea(out.scratch, ptr[rip + return_address]);
  out.push(out.scratch);
  out.jmp(qword[reg64(kMethodRegister) + offsetof(Method, entry)]);
  out.L(return_address);
}

void emit_call(CodeWriter& out, const Node& call) {
  pass_arguments(out, call);
  Reg32 method = reg64(kMethodRegister).cvt32();
  if (call.is(Opcode::kCall)) {
    out.load_address(method, Relocation::Kind::kMethod, call.method);
  } else if (call.is(Opcode::kCallVirtual)) {
    RegExp vtable = ObjectEmitter::vtable(reg64(kClassRegister));
    out.mov(method, dword[vtable + call.method->table_index * sizeof(Low<Method>)]);
  } else if (call.is(Opcode::kCallInterface)) {
    emit_interface_dispatch(out, call);
  }
  if (call.is(Opcode::kCallRuntime)) {
    out.call_runtime_address(pointer_at<void>(address_of(call.helper)));
  } else if (call.is(Opcode::kCall) && is_continuation_yield(*call.method)) {
    call_method_by_jump(out);
  } else {
    out.call_method();
  }
  out.note_site(SiteKind::kCall);
  has_exception_edge(call) ? out.go_to(0) : emit_call_result(out, call);
}

void call_c_function(CodeWriter& out, const void* function) {
  out.align_stack();
  out.load_function(out.scratch, function);
  out.call(out.scratch);
  out.restore_stack();
}

void emit_helper_call(CodeWriter& out, const Node& call) {
  emit_leaf_call(out, call, address_of(call.helper));
}

// After a fault `values` is as it was, so the caller finds work left, polls, and gets the error.
void call_guarding_kernel(uint64_t* values, Array* a, Array* b, Array* c, Array* d,
                          void (*kernel)(uint64_t*, Array*, Array*, Array*, Array*)) {
  Thread& thread = *Thread::current();
  if (!try_access(thread, [=] { kernel(values, a, b, c, d); })) runtime::defer_unsafe_fault(thread);
}

void emit_kernel_call(CodeWriter& out, const Node& call) {
  pass_arguments(out, call);
  if (call.kernel->may_fault) {
    out.lea(reg64(kCArgumentRegisters.back()), ptr[rip + out.embed(*call.kernel)]);
    return call_c_function(out, reinterpret_cast<const void*>(call_guarding_kernel));
  }
  out.align_stack();
  out.call(out.embed(*call.kernel));
  out.restore_stack();
}

void add_arguments(Selector& select, const Node& call) {
  for_each_argument(call, [&](const Node* argument, Location to) {
    bool is_on_stack = to.kind == Location::Kind::kArgument;
    select.argument(argument, is_on_stack ? lir::kAtHome : to.index);
    if (is_on_stack) select.reserve_outgoing_slots(to.index + 1);
  });
}

void select_call(Selector& select, const Node& call) {
  select.instruction(call, emit_call);
  if (call.type != ir::Type::kVoid && !has_exception_edge(call)) {
    select.result(result_register(call));
  }
  add_arguments(select, call);
  select.calls(kEverything).safepoint();
}

void emit_register_parameter(CodeWriter& out, const Node& node) {
  receive(out, node, reg64(kArgumentRegisters[node.bits]));
}

void emit_frame_load(CodeWriter& out, const Node& node) {
  auto slot = static_cast<int>(node.bits);
  int above_last = out.identity().method->argument_slots - 1 - slot;
  int offset = node.is(Opcode::kOsrLocal)
                   ? frame_layout::slot_offset(slot)
                   : frame_layout::kCallerSp + above_last * frame_layout::kSlotSize;
  if (ir::is_floating(node.type)) return out.movsd(out.xmm(&node), qword[rbp + offset]);
  out.mov(out.reg(&node), ptr[rbp + offset]);
}

void select_parameter(Selector& select, const Node& node) {
  if (node.is(Opcode::kOsrLocal) || node.bits >= kRegisterSlots) {
    select.instruction(node, emit_frame_load).result();
    return;
  }
  lir::Register arrival = register_of(kArgumentRegisters[node.bits]);
  select.instruction(node, emit_register_parameter);
  select.result(ir::is_floating(node.type) ? lir::kAtHome : arrival);
}

void emit_jump(CodeWriter& out, const Node& /*node*/) {
  out.emit_exit_moves();
  out.go_to(0);
}

void emit_return(CodeWriter& out, const Node& node) {
  if (!node.inputs.empty()) out.move_to(kResultRegister, node.input(0));
  out.leave_frame();
  out.ret();
}

void emit_throw(CodeWriter& out, const Node& node) {
  out.mov(qword[BROMO_THREAD(pending_exception)], out.full(node.input(0)));
  out.leave_frame();
  out.jump_to_stub(stubs.unwind);
}

void emit_deoptimize(CodeWriter& out, const Node& /*node*/) { out.emit_trap(); }

void emit_unreachable(CodeWriter& out, const Node& /*node*/) { out.ud2(); }

}  // namespace

void select_call_result(Selector& select, const Node& call) {
  if (call.type == ir::Type::kVoid) return;
  select.instruction(call, emit_call_result).result(result_register(call));
}

void select_leaf_call(Selector& select, const Node& node, EmitFunction emit) {
  select.instruction(node, emit);
  if (node.type != ir::Type::kVoid) select.result(result_register(node));
  add_arguments(select, node);
  select.calls(~kKeptByC);
}

void emit_leaf_call(CodeWriter& out, const Node& node, Address function) {
  pass_arguments(out, node);
  call_c_function(out, pointer_at<void>(function));
  if (!ir::is_floating(node.type)) emit_call_result(out, node);
}

void select_linkage(Selector& select, const Node& node) {
  switch (node.opcode) {
    case Opcode::kParameter:
    case Opcode::kOsrLocal:
      return select_parameter(select, node);
    case Opcode::kCaughtException:
      select.instruction(node, emit_nothing).result(register_of(kResultRegister));
      return;
    case Opcode::kCallLeaf:
      return select_leaf_call(select, node, emit_helper_call);
    case Opcode::kCallKernel:
      return select_leaf_call(select, node, emit_kernel_call);
    case Opcode::kJump:
      select.instruction(node, emit_jump);
      return;
    case Opcode::kReturn:
      select.instruction(node, emit_return);
      if (!node.inputs.empty()) select.argument(node.input(0), register_of(kResultRegister));
      return;
    case Opcode::kThrow:
      select.instruction(node, emit_throw).in_register(node.input(0));
      return;
    case Opcode::kDeoptimize:
      select.instruction(node, emit_deoptimize).traps();
      return;
    case Opcode::kUnreachable:
      select.instruction(node, emit_unreachable);
      return;
    default:
      return select_call(select, node);
  }
}

}  // namespace bromo::rules
