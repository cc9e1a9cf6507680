// Allocation, locking, polls and profiling: a fast path in line, and a stub that keeps all
// registers for the rest. See slow_path_stubs.h.
#include "runtime/method_entry.h"
#include "threads/monitor.h"
#include "x64/backend/code_writer.h"
#include "x64/backend/rules/rules.h"
#include "x64/backend/slow_path_stubs.h"

namespace bromo::rules {
namespace {

using namespace Xbyak::util;
using ir::Node;
using ir::Opcode;

void allocate_slowly(CodeWriter& out, const Node& node, Address stub) {
  const Node* cls = node.input(0);
  if (cls->is(Opcode::kClassConstant)) {
    out.load_address(out.scratch32, Relocation::Kind::kClass, cls->cls);
  } else {
    out.mov(out.scratch32, out.reg(cls));
  }
  out.call_stub(stub);
  out.note_site(SiteKind::kSlowPath);
  out.mov(out.full(&node), out.scratch);
}

void emit_new(CodeWriter& out, const Node& node) {
  CodeWriter::SlowPath& slow = out.slow_path([](CodeWriter& out, const Node& node) {
    allocate_slowly(out, node, slow_path_stubs().new_instance);
  });
  out.objects.allocate_instance(out.full(&node), out.class_operand(node.input(0)), slow.entry);
  out.L(slow.resume);
}

bool has_constant_size(const Node& new_array) {
  return new_array.input(0)->is(Opcode::kClassConstant) && is_immediate(*new_array.input(1));
}

void emit_new_array(CodeWriter& out, const Node& node) {
  CodeWriter::SlowPath& slow = out.slow_path([](CodeWriter& out, const Node& node) {
    const Node* length = node.input(1);
    has_constant_size(node) ? out.push(static_cast<uint32_t>(length->bits))
                            : out.push(out.full(length));
    allocate_slowly(out, node, slow_path_stubs().new_array);
  });
  const Node* cls = node.input(0);
  const Node* length = node.input(1);
  if (has_constant_size(node)) {
    out.objects.allocate_array(out.full(&node), *cls->cls, static_cast<int32_t>(length->bits),
                               slow.entry);
  } else {
    out.objects.allocate_array(out.full(&node), out.class_operand(cls), node.access.type,
                               out.reg(length).cvt32(), slow.entry);
  }
  out.L(slow.resume);
}

void select_allocation(Selector& select, const Node& node) {
  select.instruction(node, node.is(Opcode::kNew) ? emit_new : emit_new_array).result();
  if (!node.input(0)->is(Opcode::kClassConstant)) select.intact(node.input(0));
  if (node.is(Opcode::kNewArray) && !has_constant_size(node)) select.intact(node.input(1));
  select.safepoint();
}

void emit_lock(CodeWriter& out, const Node& node) {
  CodeWriter::SlowPath& slow = out.slow_path([](CodeWriter& out, const Node& node) {
    out.mov(out.scratch, out.full(node.input(0)));
    out.call_stub(slow_path_stubs().enter_monitor);
    out.note_site(node.bits == 1 ? SiteKind::kEntryLock : SiteKind::kLock);
  });
  out.objects.enter_monitor(out.full(node.input(0)), out.temporary(), slow.entry);
  out.L(slow.resume);
}

void emit_unlock(CodeWriter& out, const Node& /*node*/) {
  CodeWriter::SlowPath& wake = out.slow_path([](CodeWriter& out, const Node& /*node*/) {
    out.mov(out.scratch, out.temporary());
    out.call_stub(slow_path_stubs().wake_contender);
  });
  CodeWriter::SlowPath& atomic = out.slow_path([](CodeWriter& out, const Node& /*node*/) {
    out.mov(out.scratch, out.temporary());
    out.call_stub(slow_path_stubs().release_lock);
  });
  out.objects.exit_top_monitor_plainly(out.temporary(), atomic.entry, wake.entry);
  out.L(atomic.resume);
  out.L(wake.resume);
}

void emit_held_lock(CodeWriter& out, const Node& node) {
  Reg64 result = out.full(&node);
  out.mov(out.scratch32, dword[BROMO_THREAD(lock_count)]);
  out.mov(result, qword[BROMO_THREAD(locks)]);
  out.mov(result,
          qword[result + out.scratch * sizeof(Address) - (node.bits + 1) * sizeof(Address)]);
  out.and_(result, ~static_cast<uint32_t>(monitor::kReentered));
}

void emit_poll(CodeWriter& out, const Node& /*node*/) {
  CodeWriter::SlowPath& slow = out.slow_path([](CodeWriter& out, const Node& /*node*/) {
    out.call_stub(slow_path_stubs().poll);
    out.note_site(SiteKind::kSlowPath);
  });
  out.poll(slow.entry);
  out.L(slow.resume);
}

void emit_count_down(CodeWriter& out, const Node& /*node*/) {
  CodeWriter::SlowPath& slow = out.slow_path([](CodeWriter& out, const Node& /*node*/) {
    out.call_stub(slow_path_stubs().count_down);
    out.note_site(SiteKind::kCountDown);
  });
  out.sub(dword[RegExp(MacroAssembler::kPlaceholder)], kLoopCost);
  out.relocate(Relocation::Kind::kMethod, out.identity().method, offsetof(Method, budget),
               sizeof(int8_t));
  out.js(slow.entry);
  out.poll(slow.entry);
  out.L(slow.resume);
}

void emit_count(CodeWriter& out, const Node& node) {
  out.inc(dword[RegExp(MacroAssembler::kPlaceholder)]);
  out.relocate(Relocation::Kind::kCounter, node.cell);
}

void emit_tally(CodeWriter& out, const Node& node) {
  out.load_address(out.scratch32, Relocation::Kind::kCounter, node.cell);
  out.add(dword[out.scratch], out.reg(node.input(0)));
  out.mov(out.reg(&node), dword[out.scratch]);
}

// Seeing the first class again changes nothing, and is the only case in line.
void emit_profile_class(CodeWriter& out, const Node& node) {
  CodeWriter::SlowPath& slow = out.slow_path([](CodeWriter& out, const Node& node) {
    out.push(MacroAssembler::kPlaceholder);
    out.relocate(Relocation::Kind::kCounter, node.cell);
    const SlowPathStubs& all = slow_path_stubs();
    out.call_stub(node.is(Opcode::kProfileClass) ? all.profile_class : all.profile_receiver);
  });
  Reg64 object = out.full(node.input(0));
  if (node.is(Opcode::kProfileClass) && !node.input(0)->info.is_non_null) {
    out.xor_(out.scratch32, out.scratch32);
    out.test(object, object);
    out.jz(slow.entry);
  }
  out.objects.load_class(out.scratch, object);
  out.cmp(out.scratch32, dword[RegExp(MacroAssembler::kPlaceholder)]);
  out.relocate(Relocation::Kind::kCounter, node.cell + Profile::kFirstClass);
  out.jne(slow.entry);
  out.L(slow.resume);
}

}  // namespace

void select_vm_operation(Selector& select, const Node& node) {
  switch (node.opcode) {
    case Opcode::kNew:
    case Opcode::kNewArray:
      return select_allocation(select, node);
    case Opcode::kLock:
      select.instruction(node, emit_lock).intact(node.input(0)).temporary().safepoint();
      return;
    case Opcode::kUnlock:
      select.instruction(node, emit_unlock).temporary();
      return;
    case Opcode::kHeldLock:
      select.instruction(node, emit_held_lock).result();
      return;
    case Opcode::kPoll:
      select.instruction(node, emit_poll).safepoint();
      return;
    case Opcode::kCountDown:
      select.instruction(node, emit_count_down).safepoint();
      return;
    case Opcode::kCount:
      select.instruction(node, emit_count);
      return;
    case Opcode::kTally:
      select.instruction(node, emit_tally).result().in_register(node.input(0));
      return;
    case Opcode::kProfileClass:
    case Opcode::kProfileReceiver:
      select.instruction(node, emit_profile_class).in_register(node.input(0));
      return;
    default:
      select.instruction(node, emit_nothing).kept_alive(node.input(0));
  }
}

}  // namespace bromo::rules
