#include "x64/stubs/argument_frame.h"

#include "model/class.h"
#include "runtime/runtime_calls.h"
#include "threads/thread.h"
#include "x64/object_emitter.h"

namespace bromo {

using namespace Xbyak::util;
using namespace frame_layout;

namespace {

constexpr auto kShort = Xbyak::CodeGenerator::T_SHORT;

enum class Direction : uint8_t { kIntoFrame, kBackToCaller };

// The slots that did not fit in registers.
void copy_stack_arguments(MacroAssembler& masm, Direction direction) {
  Label loop;
  Label done;
  masm.movzx(r12d, word[rax + offsetof(Method, argument_slots)]);
  masm.sub(r12d, kRegisterSlots);
  masm.jle(done, kShort);
  masm.lea(r13, ptr[frame_slot(kRegisterSlots)]);
  masm.L(loop);
  Xbyak::Address passed = qword[rbp + r12 * kSlotSize + (kCallerSp - kSlotSize)];
  masm.mov(r14, direction == Direction::kIntoFrame ? passed : qword[r13]);
  masm.mov(direction == Direction::kIntoFrame ? qword[r13] : passed, r14);
  masm.sub(r13, kSlotSize);
  masm.dec(r12d);
  masm.jnz(loop);
  masm.L(done);
}

void fill_frame_header(MacroAssembler& masm) {
  masm.mov(dword[frame_word(kMethod)], eax);
  masm.mov(r12d, dword[BROMO_THREAD(lock_count)]);
  masm.mov(dword[frame_word(kLockCountAtEntry)], r12d);
}

}  // namespace

void build_argument_frame(MacroAssembler& masm, size_t slot_count_offset) {
  masm.build_frame();
  masm.movzx(r12d, word[rax + slot_count_offset]);
  masm.neg(r12);
  masm.lea(rsp, ptr[rbp + r12 * kSlotSize + (kFirstLocal + kSlotSize)]);
  fill_frame_header(masm);
  // Storing them all is quicker than counting. The surplus lands in dead slots or the red zone.
  for (int i = 0; i < kRegisterSlots; i++) {
    masm.mov(qword[frame_slot(i)], reg64(kArgumentRegisters[i]));
  }
  copy_stack_arguments(masm, Direction::kIntoFrame);
}

void build_frame_of_arguments(MacroAssembler& masm, int argument_slots) {
  masm.build_frame();
  masm.add(rsp, slot_offset(argument_slots) + kSlotSize);
  fill_frame_header(masm);
  for (int slot = 0; slot < argument_slots; slot++) {
    bool is_on_stack = slot >= kRegisterSlots;
    int above_last = argument_slots - 1 - slot;
    if (is_on_stack) masm.mov(r12, qword[frame_word(kCallerSp + above_last * kSlotSize)]);
    masm.mov(qword[frame_slot(slot)], is_on_stack ? r12 : reg64(kArgumentRegisters[slot]));
  }
}

void undo_argument_frame(MacroAssembler& masm) {
  masm.mov(eax, dword[frame_word(kMethod)]);
  copy_stack_arguments(masm, Direction::kBackToCaller);
  for (int i = 0; i < kRegisterSlots; i++) {
    masm.mov(reg64(kArgumentRegisters[i]), qword[frame_slot(i)]);
  }
  masm.leave();
}

void enter_method_monitor(MacroAssembler& masm) {
  Label have_object;
  Label slow;
  Label done;
  masm.mov(eax, dword[frame_word(kMethod)]);
  masm.mov(rsi, qword[frame_slot(0)]);
  masm.test(byte[rax + offsetof(Method, flags)], AccessFlags::kStatic);
  masm.jz(have_object, kShort);
  masm.mov(esi, dword[rax + offsetof(Method, holder)]);
  masm.mov(esi, dword[rsi + offsetof(Class, mirror_slot)]);
  masm.mov(rsi, qword[rsi]);
  masm.L(have_object);
  ObjectEmitter(masm).enter_monitor(rsi, rcx, slow);
  masm.jmp(done, kShort);
  masm.L(slow);
  masm.call_runtime(runtime::enter_monitor);
  masm.L(done);
}

}  // namespace bromo
