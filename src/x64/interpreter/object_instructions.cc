// Allocation, type tests, monitors and `athrow`.
#include "runtime/interpreter_calls.h"
#include "runtime/runtime_calls.h"
#include "threads/monitor.h"
#include "x64/interpreter/generator.h"

namespace bromo {

using namespace frame_layout;

void InterpreterGenerator::emit_allocations() {
  Label slow;
  Label allocated;
  begin(Op::kNew);
  load_resolution();
  test(eax, eax);
  jz(link_);
  mov(esi, eax);
  cmp(byte[rsi + offsetof(Class, state)], to_number(ClassState::kInitialized));
  jne(slow);
  cmp(byte[rsi + offsetof(Class, is_quick_to_allocate)], 0);
  je(slow);
  objects_.allocate_instance(rax, rsi, slow);
  L(allocated);
  push(rax);
  next();
  L(slow);
  call_out(runtime::new_instance);
  jmp(allocated);

  for (Op op : {Op::kNewarray, Op::kAnewarray, Op::kMultianewarray}) {
    begin(op);
    call_out(runtime::new_array_for_instruction);
    if (op == Op::kMultianewarray) {
      movzx(ecx, byte[bytecode_ + 3]);
      lea(rsp, ptr[rsp + rcx * kSlotSize - kSlotSize]);
    }
    mov(qword[rsp], rax);
    next();
  }
}

void InterpreterGenerator::emit_type_tests() {
  for (Op op : {Op::kCheckcast, Op::kInstanceof}) {
    Label fails;
    Label done;
    begin(op);
    mov(rcx, qword[rsp]);
    test(rcx, rcx);
    jz(done);  // Null is also the right answer of both.
    load_resolution();
    test(eax, eax);
    jz(link_);
    objects_.load_class(rsi, rcx);
    objects_.check_subtype(rsi, rax, rcx, fails);
    if (op == Op::kInstanceof) mov(qword[rsp], 1);
    L(done);
    next();
    L(fails);
    if (op == Op::kInstanceof) {
      mov(qword[rsp], 0);
      next();
    } else {
      mov(rdx, rax);
      call_out(runtime::throw_class_cast);
    }
  }

  begin(Op::kAthrow);
  pop(rsi);
  call_out(runtime::throw_object);
}

void InterpreterGenerator::emit_monitors() {
  Label contended;
  begin(Op::kMonitorenter);
  pop(rsi);
  check_null(rsi);
  objects_.enter_monitor(rsi, rcx, contended);
  next();
  L(contended);
  call_out(runtime::enter_monitor);
  restore_registers();  // A virtual thread may have been unmounted meanwhile.
  next();

  Label not_innermost;
  Label wake;
  begin(Op::kMonitorexit);
  pop(rsi);
  check_null(rsi);
  mov(eax, dword[BROMO_THREAD(lock_count)]);
  cmp(eax, dword[frame_word(kLockCountAtEntry)]);
  jbe(not_innermost);
  mov(rcx, qword[BROMO_THREAD(locks)]);
  mov(rcx, qword[rcx + rax * sizeof(Address) - sizeof(Address)]);
  xor_(rcx, rsi);
  cmp(rcx, monitor::kReentered);
  ja(not_innermost);
  objects_.exit_top_monitor(rdi, wake);
  next();
  L(wake);
  call_leaf(runtime::wake_contender);
  next();
  L(not_innermost);
  call_out(runtime::exit_monitor);
  next();
}

}  // namespace bromo
